import { basename } from "node:path";
import { programNames, traitsOf } from "../programs/index.ts";
import { isListed } from "../wording.ts";
import { fixedWordsOf, matchesWhole } from "./patterns.ts";

const RUNS_NO_CODE = "--version -V --help --check --test";
/** Flags of interpreters and launchers whose value is no code. */
const TAKE_A_VALUE =
  "-W -X -I -o -O -r --require --import --loader --env-file --with --extra --group --package --project --directory --python --name";

/** True for an `allow` pattern that leaves open which program or code runs, and so allows anything at all. */
export function allowsAnything(pattern: string): boolean {
  const words = fixedWordsOf(pattern);
  if (words.some((word) => isListed(word, RUNS_NO_CODE)) && words.length > 1) return false;
  // `uv *` holds `uv run *`.
  const holdsLauncher = launchers().some((launcher) => matchesWhole(pattern, [...launcher, "any", "program"]));
  return holdsLauncher || leavesCodeOpen(words);
}

let knownLaunchers: string[][] | undefined;

/** The words that run whichever program follows them, such as `uv run`. */
function launchers(): string[][] {
  knownLaunchers ??= programNames().flatMap((name) => {
    const { launches } = traitsOf(name);
    if (Array.isArray(launches)) return launches.map((subcommand) => [name, ...subcommand.split(" ")]);
    return launches ? [[name]] : [];
  });
  return knownLaunchers;
}

function leavesCodeOpen(words: string[]): boolean {
  const isModifier = (word: string) => /^(-|\/[ck]$|\w+=|\d+[smh]?$|\*?$)/.test(word);
  // `-n` names an environment in `conda run -n ml`, but `bash -n a.sh` only checks a script.
  const isValue = (at: number) =>
    isListed(words[at - 1] ?? "", TAKE_A_VALUE) || (words[at - 1] === "-n" && words.includes("run"));
  const [program, ...args] = words.filter((word, at) => !isModifier(word) && !isValue(at));
  if (program === undefined) return true;
  // `scripts/*` stands for a project's own programs, `bin/*` for an installation's, and `/tmp/*` for the agent's.
  if (program.endsWith("/*")) return /(^|bin|\/tmp)\/\*$/.test(program);

  const plain = [basename(program, ".exe").replace(/(?<=[a-z])[\d.]+(?=\*?$)/, ""), ...args];
  const couldBe = (name: string, word = "") =>
    word.endsWith("*") ? name.startsWith(word.slice(0, -1)) : name === word;
  const launcher = launchers().find((each) => each.every((name, at) => couldBe(name, plain[at])));
  if (launcher) return leavesCodeOpen(plain.slice(launcher.length));
  const namesNoCode = args.length === 0 || args[0]?.endsWith("/tmp/*") === true;
  return namesNoCode && programNames().some((name) => couldBe(name, plain[0]) && traitsOf(name).interprets);
}
