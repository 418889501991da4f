// What becomes of the text in a command: whether it is data, or may run.
import { basename } from "node:path";
import type { RuleId } from "../engine/concerns.ts";
import { findProgram } from "../programs/index.ts";
import type { PlacedCommand, PlacedWord } from "../shell/layout.ts";
import type { Finding } from "../verdict.ts";
import { isSecretName } from "./file-names.ts";
import { readsSecret } from "./secret-arguments.ts";
import { merged, within } from "./spans.ts";

/**
 * `secret` goes to a secret file or a login, and `data` is only printed or sent. A shell runs a `script`, and an
 * interpreter `code`. What is `shown` names a program or a target, or is made into one.
 */
export type Use = "secret" | "data" | "argument" | "script" | "code" | "shown";

export interface UsedWord extends PlacedWord {
  use: Use;
  /** It goes to a secret file, even if that is then run. */
  isStored: boolean;
  /** The policy knows what the arguments of its command do. */
  isUnderstood: boolean;
  /** The arguments of its command say what is lost, moved or fetched. */
  amongTargets: boolean;
  /** It is the first argument: what a known program works on, or perhaps the subcommand of another. */
  leads?: "known" | "other";
}

/** These join their arguments into a script. */
const JOINS = /^(?:ssh|eval|su|watch|trap|parallel|tmux|screen)$/;
const SHELL = /^(?:(?:ba|z|da|k|a|fi|c)?sh|source|at|crontab)$/;
const INTERPRETER = /^(?:python[\d.]*|node|deno|bun|perl|ruby|php|awk|psql|mysql|sqlite3)$/;
const PASSES_ON = /^(?:echo|printf|cat|tee|base64)$/;
const SEARCHES = /^(?:[ef]?grep|rg)$/;
const MOVES_FILES = /^(?:rm|rmdir|unlink|shred|truncate|mv|cp|scp|rsync|chmod|chown)$/;
const ONE_FILE = /^(?:>+|tee (?:-a )?) ?(\S+)$/;
const CODE_FLAG = /^(?:-[cx]|--exec|--command|--run)$/;
const DATA_FLAG = /^(?:-[deHmF]|-var|--(?:data[\w-]*|header|json|message|body|form|env|set|build-arg))$/;
export const RESHAPES = /\b(?:cut|tr|sed|awk|rev|tail -c|xxd|xargs|base64)\b/;
const ON_TARGETS: string[] = [
  "delete",
  "destroy",
  "loses-work",
  "undoable",
  "push",
  "force-push",
  "install",
] satisfies RuleId[];
const SAYS_LITTLE = /^(?:read-only|unknown-program|unread-script|runs-code|project-\w+|network|send-data)$/;
const RUNS_UNREAD: string[] = ["opaque", "runs-code", "unknown-program", "unknown-word"] satisfies RuleId[];

interface Output {
  use: Use;
  isStored?: boolean;
}

export function usedWords(source: string, commands: PlacedCommand[], findings: Finding[]): UsedWord[] {
  const textOf = ({ start, end }: PlacedWord | PlacedCommand) => source.slice(start, end);
  const nameOf = (text: string) => basename(text.replace(/["']/g, ""));
  const namesIn = ({ words }: PlacedCommand) =>
    words.filter(({ role }) => role === "program" || role === "argument").map((word) => nameOf(textOf(word)));

  const rulesOf = new Map<string, string[]>();
  for (const { text, hazards, rule } of findings) {
    rulesOf.set(text, [...new Set([...(rulesOf.get(text) ?? []), rule, ...(hazards ?? []).map((each) => each.rule)])]);
  }
  const acts = [...rulesOf.values()].flat().some((rule) => ON_TARGETS.includes(rule) || RUNS_UNREAD.includes(rule));
  // The policy also knows a secret file by its folder, and behind a link or a variable.
  const guarded = new Set(
    [...rulesOf].flatMap(([text, rules]) => (rules.includes("secret") && ONE_FILE.exec(text)?.[1]) || []),
  );
  const isSecretFile = (file: string) => guarded.has(file) || isSecretName(file.replace(/["']/g, ""));

  /** What becomes of the input of the command that starts at each offset. */
  const inputs = new Map<number, Output>();
  /** The files that a later command runs. */
  const runFiles = new Map<string, Use>();

  function outputOf(command: PlacedCommand, names: string[]): Output {
    const piped =
      command.pipedTo === undefined ? undefined : (inputs.get(command.pipedTo) ?? { use: "shown" as const });
    const teed = names[0] === "tee" ? command.words.filter(({ role }) => role === "argument").map(textOf) : [];
    const files = [...command.outputs, ...teed].filter((file) => !/^-|^\/dev\/null$/.test(file));
    const isStored = files.length > 0 ? files.every(isSecretFile) : piped?.isStored;
    const run = files.map((file) => runFiles.get(nameOf(file))).find(Boolean);
    if (run) return { use: run, isStored };
    if (piped && (files.length === 0 || piped.use !== "data")) return { ...piped, isStored };
    if (command.substituted) return { use: acts ? "code" : "data" };
    return { use: isStored ? "secret" : "data", isStored };
  }

  function inputOf(command: PlacedCommand, names: string[], output: Output): Output {
    const [program = ""] = names;
    if (names.includes("xargs")) return { use: "shown" };
    if (program === "." || names.some((name) => SHELL.test(name) || JOINS.test(name))) return { use: "script" };
    if (names.some((name) => INTERPRETER.test(name)) && program !== "awk") return { use: "code" };
    if (RESHAPES.test(names.join(" ")) && output.use !== "data" && output.use !== "secret") return { use: "shown" };
    if (readsSecret(textOf(command))) return { use: "secret" };
    if (PASSES_ON.test(program) || output.use === "script" || output.use === "shown") return output;
    return {
      use:
        rulesOf.get(textOf(command))?.includes("unknown-program") && !command.words.some(({ role }) => role === "input")
          ? "argument"
          : "data",
    };
  }

  // From the last command back, since what becomes of a text is up to those that follow.
  return commands.toReversed().flatMap((command) => {
    const names = namesIn(command);
    const [program = ""] = names;
    const output = outputOf(command, names);
    const input = inputOf(command, names, output);
    inputs.set(command.start, input);
    const isRun = input.use === "script" || input.use === "shown";
    for (const name of isRun ? names : [program]) runFiles.set(name, input.use === "shown" ? "shown" : "script");

    const rules = rulesOf.get(textOf(command)) ?? [];
    const amongTargets =
      names.some((name) => MOVES_FILES.test(name)) || rules.some((rule) => ON_TARGETS.includes(rule));
    // The rule for a project's own script is a guess from its name, and says nothing of its arguments.
    const isOwnScript = command.words.some((word) => word.role === "program" && textOf(word).startsWith("./"));
    const isUnderstood = !isOwnScript && rules.some((rule) => !SAYS_LITTLE.test(rule));
    const first = command.words.find(({ role }) => role === "argument");
    const firstOperand = command.words.find((word) => word.role === "argument" && source[word.start] !== "-");
    const leads = findProgram(program) ? "known" : "other";
    const prints = program === "echo" || program === "printf";
    const editsSecret = program === "sed" && isSecretFile(names.at(-1) ?? "");
    const joins = names.some((name) => JOINS.test(name));

    function useOf(word: PlacedWord, previous: string): Output {
      if (word.role === "input") return input;
      if (word.role === "assignment") return { use: "argument" };
      if (word.role !== "argument") return { use: "shown" };
      if (SEARCHES.test(program) && word === firstOperand) return { use: "data" };
      if (prints) return /^-[neE]+$/.test(textOf(word)) ? { use: "shown" } : output;
      if (joins || (input.use === "script" && /^-\w*c$/.test(previous))) return { use: "script" };
      if (input.use === "code") return { use: "code" };
      if (CODE_FLAG.test(previous)) return { use: "script" };
      return { use: DATA_FLAG.test(previous) && (!amongTargets || previous === "-m") ? "data" : "argument" };
    }

    return command.words.map((word, at): UsedWord => {
      const previous = command.words[at - 1];
      const { use, isStored = false } = useOf(word, previous ? textOf(previous) : "");
      const replacement =
        editsSecret && /^["']?s([/|#]).*?\1(.*)\1g?["']?$/d.exec(textOf(word).slice(0, 999))?.indices?.[2];
      const placed = { ...word, isUnderstood, amongTargets, leads: word === first ? leads : undefined } as const;
      if (!replacement) return { ...placed, literals: merged(word.literals), use, isStored };
      const literals = within(word.literals, { start: word.start + replacement[0], end: word.start + replacement[1] });
      return { ...placed, literals, use: "secret", isStored: true };
    });
  });
}
