import type { Call } from "../engine/call.ts";
import { runsInput } from "../engine/program.ts";
import type { Language } from "../languages/language.ts";
import { type Reading, readCode } from "../languages/read-code.ts";
import type { Word } from "../shell/steps.ts";
import { concatenate, isLiteral, type Value } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { passToScript } from "./project-scripts.ts";
import { UnprovenCode } from "./unproven-code.ts";

const MAX_LENGTH = 20_000;
const NOTABLE_CALL = /\b(unlink|rmdir|system|exec|shell_exec|passthru|popen|curl_exec|eval|file_put_contents)\b/;

const QUOTED = /'[^'\n]*'|"[^"\n]*"|`[^`\n]*`/g;
/** A call whose first argument is quoted, with any list of further words. */
const CALL_WITH_TEXT = new RegExp(
  `\\b(\\w+)\\( *(\\[[^\\]\\n]*\\]|(?:${QUOTED.source})(?: *, *\\[[^\\]\\n]*\\])?)`,
  "g",
);
const STARTS_PROGRAM =
  "exec execSync execFile execFileSync spawn spawnSync system popen Popen run call check_call check_output shell_exec passthru";
const DELETES_PATH = "rm rmSync rmdir rmdirSync unlink unlinkSync rmtree rm_r rm_rf";
const WRITES_PATH = "writeFile writeFileSync appendFile appendFileSync file_put_contents";
const READS_PATH = "readFile readFileSync file_get_contents open";
const REQUESTS_ADDRESS = "fetch get post put request urlopen";

/** Code that stands in the command. Without a language, tapgate cannot read it, and it asks. */
export function runInlineCode(
  call: Call,
  code: Value,
  language?: Language,
  args: Word[] = [],
  reading?: Reading,
): void {
  call.mentionsIn(code.value);
  if (language && isLiteral(code) && call.codeRead === "all") {
    const read = reading ?? readCode(code.value, language, { cwd: call.realCwd });
    new UnprovenCode(call, language, call.realCwd).judge(read, "runs code that", call.realCwd);
    passToScript(call.with({ input: undefined }), args);
    return;
  }
  const notable = NOTABLE_CALL.exec(code.value)?.[0];
  if (!isLiteral(code) && language)
    call.raise(
      call.script && call.codeRead === "all" ? "unread-code" : "opaque",
      "runs code that is not known until then",
    );
  else call.raise("runs-code", `runs code that ${notable ? `calls ${notable}` : "tapgate cannot prove harmless"}`);
  for (const word of args) call.touch(word, "mention");
  judgeSpelledCalls(call, code.value);
}

/** Several flags with code make one program. */
export function asLines(pieces: Value[]): Value {
  return concatenate(pieces.flatMap((piece) => [piece, { value: "\n" }]));
}

/** An interpreter that is given no file runs its input. */
export function runInput(call: Call, language: Language | undefined, args: Word[]): void {
  const { input } = call;
  if (input && (input.from === "heredoc" || (language && isLiteral(input)))) runInlineCode(call, input, language, args);
  else call.has(runsInput);
}

/** A check passes with code that tapgate cannot read, but not with a command, path or address that it spells out. */
function judgeSpelledCalls(call: Call, code: string): void {
  if (call.script === undefined) return;
  for (const [, name = "", given = ""] of code.slice(0, MAX_LENGTH).matchAll(CALL_WITH_TEXT)) {
    const words = [...given.matchAll(QUOTED)].map(([text]) => ({ text, value: text.slice(1, -1) }));
    const [first] = words;
    if (!first) continue;
    const runs = (...command: string[]) =>
      call.run([...command.map((text) => ({ text, value: text })), first], "runner");
    if (isListed(name, STARTS_PROGRAM) && given.includes("[")) call.run(words, "runner");
    else if (isListed(name, STARTS_PROGRAM)) call.runScript(first, "runner");
    else if (isListed(name, DELETES_PATH)) runs("rm", "-r", "--");
    else if (isListed(name, WRITES_PATH)) call.touch(first, "write");
    else if (isListed(name, READS_PATH)) call.touch(first, "mention");
    else if (/^https?:\/\//.test(first.value) && isListed(name, REQUESTS_ADDRESS)) runs("curl");
  }
}
