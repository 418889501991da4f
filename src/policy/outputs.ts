import type { Invocation, Word } from "../shell/steps.ts";
import { concatenate, isKnown, isLiteral, NUMBER, UNKNOWN, type Value } from "../shell/value.ts";
import { programName } from "./dispatch.ts";
import type { Facts } from "./facts.ts";
import { filesFound } from "./programs/find.ts";
import { filesListedBySearch } from "./programs/search.ts";

const A_NUMBER: Value = { value: NUMBER };

/**
 * What an invocation prints, where that is sure without running it. This is what lets `cd "$(git rev-parse --show-toplevel)"`
 * and `find src -name '*.ts' | xargs wc -l` be judged. A list of files is given as a glob that stands in for them.
 */
export function predictOutput({ words: [program, ...args], dirs, input }: Invocation, facts: Facts): Value | undefined {
  const name = programName(program);
  const [dir = UNKNOWN] = dirs.length === 1 ? dirs : [];
  if (name === "echo") return echoed(args);
  if (!args.every(isKnown)) return undefined;
  const line = args.map(({ value }) => value).join(" ");
  const files = input?.standIn ? input : undefined;

  switch (name) {
    case "cat":
      return line === "" ? input : undefined;
    case "pwd":
      return line === "" ? { value: dir } : undefined;
    case "nproc":
      return A_NUMBER;
    case "seq":
      return /^\d+( \d+){0,2}$/.test(line) ? A_NUMBER : undefined;
    case "wc":
      return /^-[lcw]$/.test(line) ? A_NUMBER : undefined;
    case "date":
      return /^(-u )?\+(%[sFYmdHMS])(%[sFYmdHMS]|[_T-])*$/.test(line) ? A_NUMBER : undefined;
    case "mktemp":
      return /^(-d)?$/.test(line) ? { value: `/tmp/tmp.${NUMBER}` } : undefined;
    case "sort":
    case "uniq":
    case "head":
    case "tail":
      // Only forms that pass whole lines on unchanged.
      return /^(-[ruVz]+|(-n ?|-)\d+|)$/.test(line) ? files : undefined;
    case "find":
      return filesFound(args);
    case "grep":
    case "rg":
      return files && /^(-[viEF]+ )?[^-\s]\S*$/.test(line) && args.every(isLiteral)
        ? files
        : filesListedBySearch(name, args);
    case "git":
      return gitOutput(line, dir, facts);
    default:
      return undefined;
  }
}

function echoed(args: Word[]): Value | undefined {
  // Shells differ on escapes and options.
  if (args.some(({ value }) => value.includes("\\")) || /^[-\0]/.test(args[0]?.value ?? "")) return undefined;
  const text = concatenate(args.flatMap((word, at) => (at === 0 ? [word] : [{ value: " " }, word])));
  return text.glob ? undefined : text;
}

function gitOutput(line: string, dir: string, facts: Facts): Value | undefined {
  if (/^(rev-parse( --short| --verify)? HEAD[~^\d]*|merge-base( \w[\w./~^-]*){2})$/.test(line)) return A_NUMBER;
  const checkout = line === "rev-parse --show-toplevel" && dir !== UNKNOWN && facts.checkoutOf(facts.realPath(dir));
  if (checkout) return { value: checkout };
  const listing =
    /^(?:ls-files(?: -z)?(?: --)?(?: [\w/]*(\*\.\w+)| \w[\w/-]*)?|diff(?: --cached| --staged)? --name-only(?: \w[\w./~^-]*)?)$/.exec(
      line,
    );
  return listing ? { value: `./**/${listing[1] ?? "*"}`, glob: true, standIn: true } : undefined;
}
