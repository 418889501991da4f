import type { Call } from "../engine/call.ts";
import type { Language } from "../engine/traits.ts";
import type { Value } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";

export const JAVASCRIPT: Language = { name: "JavaScript", codeFlags: "-e -p --eval --print" };

const MAX_LENGTH = 20_000;
const MAX_NAMED = 3;

/** Calls worth naming in Python, JavaScript, Ruby, PHP and Perl, worst first. */
const NOTABLE_CALLS: [does: string, names: string][] = [
  [
    "deletes files",
    "rmtree unlink unlinkSync rmdir rmdirSync rmSync rm rm_r rm_rf os.remove os.removedirs File.delete",
  ],
  [
    "runs programs",
    `subprocess.run subprocess.call check_call check_output Popen popen system os.execv exec execSync execFile execFileSync
    spawn spawnSync shell_exec passthru`,
  ],
  [
    "uses the network",
    `fetch urlopen urlretrieve socket connect createConnection curl_exec requests.get requests.post requests.put
    requests.delete httpx.get httpx.post http.get http.request https.get https.request HTTP.get HTTP.post`,
  ],
  ["runs more code", "eval __import__ import_module"],
  [
    "writes files",
    `write_text write_bytes writeFile writeFileSync appendFileSync file_put_contents File.write Bun.write to_csv
    shutil.move shutil.copy os.rename os.replace renameSync copyFileSync mkdir makedirs mkdirSync chmod`,
  ],
  ["reads variables", "os.environ getenv process.env Bun.env"],
];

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

/** Code that asks in any case. This only finds the words for it, so it need not be proof against disguise. */
export function runInlineCode(call: Call, pieces: Value[]): void {
  const code = pieces.map(({ value }) => value).join("\n");
  call.mentionsIn(code);
  call.raise("runs-code", `runs code that ${describeCode(code) ?? "tapgate cannot prove harmless"}`);
  judgeSpelledCalls(call, code);
}

/** A check passes with code that tapgate cannot read, but not with a command, path or address that it spells out. */
export function judgeSpelledCalls(call: Call, code: string): void {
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

/** Completes "code that …" by naming its calls, and never their arguments, which could be secrets. */
export function describeCode(whole: string): string | undefined {
  const code = whole.slice(0, MAX_LENGTH);
  const names = [...code.matchAll(/\b[\w.]+(?=\()|\b\w+\.(env(iron)?|rm_rf?|delete)\b/g)].map(([name]) => name);
  const found = NOTABLE_CALLS.flatMap(([does, notable]) => {
    const endsIn = (name: string, parts: number) => isListed(name.split(".").slice(-parts).join("."), notable);
    const name = names.find(
      (each) => endsIn(each, 1) || endsIn(each, 2) || isListed(each.split(".", 2).join("."), notable),
    );
    return name ? `${does} (${brief(name.replace(/^\./, ""))})` : [];
  });
  if (/\bopen\([^()\n]{1,200}, ?(mode ?= ?)?["'][wax]/.test(code)) found.push("opens a file for writing");
  if (found.length === 0) return undefined;
  return [...found.slice(0, MAX_NAMED), ...(found.length > MAX_NAMED ? ["more"] : [])].join(", and ");
}
