import { basename, dirname } from "node:path";
import type { Facts } from "../facts/facts.ts";
import { locate } from "../paths/places.ts";
import { filesFound } from "../programs/find.ts";
import { filesListedBySearch } from "../programs/search.ts";
import type { Invocation, Word } from "../shell/steps.ts";
import { concatenate, HASH, isKnown, isLiteral, NUMBER, UNKNOWN, type Value } from "../shell/value.ts";
import { programName } from "./dispatch.ts";

const A_NUMBER: Value = { value: NUMBER };
const A_COUNT: Value = { value: NUMBER, mayBeEmpty: true };
const A_HASH: Value = { value: HASH, mayBeEmpty: true };
/** Some folder of installed tools or libraries: outside the project, and with no secrets of its own. */
const A_TOOLCHAIN_PATH: Value = { value: "/toolchain/**", glob: true, standIn: true, mayBeEmpty: true };
const A_SYSTEM_JDK: Value = { value: "/Library/Java/JavaVirtualMachines/jdk/Contents/Home", mayBeEmpty: true };

const PRINTS_TOOLCHAIN_PATH = [
  /^go env GO(ROOT|MODCACHE|TOOLDIR)$/,
  /^go list (-m )?-f \{\{ ?\.Dir ?\}\} \w[\w./@-]*$/,
  /^(npm|pnpm) root( -g| --global)?$/,
  /^rustc --print[ =]sysroot$/,
  /^gem env(ironment)? (home|gemdir)$/,
  /^bundle (show|info --path) \w[\w-]*$/,
  /^poetry env info (-p|--path)$/,
  /^brew --(prefix|cellar)( \w[\w@.-]*)?$/,
  /^(xcrun( --sdk \w+)? --show-sdk-path|xcode-select (-p|--print-path))$/,
  /^(which|command -v) \w[\w.+-]*$/,
];

/**
 * What an invocation prints, where that is sure without running it. This is what lets `cd "$(git rev-parse --show-toplevel)"`
 * and `find src -name '*.ts' | xargs wc -l` be judged. A list of files is given as a glob that stands in for them.
 */
export function predictOutput(invocation: Invocation, facts: Facts): Value | undefined {
  const { words, dirs, input } = invocation;
  const [program, ...args] = words;
  const name = programName(program);
  const [dir = UNKNOWN] = dirs.length === 1 ? dirs : [];
  if (name === "echo") return echoed(args);
  if (!args.every(isKnown)) return undefined;
  const line = args.map(({ value }) => value).join(" ");
  const files = input?.standIn ? input : undefined;

  switch (name) {
    case "cat":
      return line === "" ? input : printedBy(name, args, dir);
    case "lsof":
    case "pgrep":
      return printedBy(name, args, dir);
    case "pwd":
      return folderPrinted(line, dir, invocation, facts);
    case "basename":
    case "dirname":
    case "realpath":
    case "readlink":
      return pathPrinted(name, args, dir, facts);
    case "nproc":
      return line === "" ? A_NUMBER : A_COUNT;
    case "sysctl":
    case "getconf":
      return /^(-n hw\.(ncpu|logicalcpu|physicalcpu)|_NPROCESSORS_ONLN)$/.test(line) ? A_COUNT : undefined;
    case "java_home":
      return /^(-v ?[\d.+]+)?$/.test(line) ? A_SYSTEM_JDK : undefined;
    case "id":
      return /^-[ug]$/.test(line) ? A_NUMBER : undefined;
    case "seq":
      return /^\d+( \d+){0,2}$/.test(line) ? A_COUNT : undefined;
    case "wc":
      return /^-[lcw]$/.test(line) ? A_COUNT : undefined;
    case "tr":
      // This strips the blanks that Apple's wc prints.
      return input?.value === NUMBER && /^-d ( |\[:space:\])$/.test(line) ? A_COUNT : undefined;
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
      return listed(filesFound(args));
    case "grep":
    case "rg":
      if (name === "grep" && countsOneInput(args)) return A_COUNT;
      return files && /^(-[viEF]+ )?[^-\s]\S*$/.test(line) && args.every(isLiteral)
        ? files
        : listed(filesListedBySearch(name, args));
    case "git":
      return gitOutput(line, dir, facts);
    default:
      return PRINTS_TOOLCHAIN_PATH.some((form) => form.test(`${name} ${line}`)) ? A_TOOLCHAIN_PATH : undefined;
  }
}

/** Not known, but `kill` can look it up. */
function printedBy(name: string, args: Word[], cwd: string): Value | undefined {
  if (!args.every(isLiteral)) return undefined;
  return { value: UNKNOWN, origin: { words: [name, ...args.map(({ value }) => value)], cwd } };
}

function listed(files: Value | undefined): Value | undefined {
  return files && { ...files, mayBeEmpty: true };
}

function echoed(args: Word[]): Value | undefined {
  // Shells differ on escapes and options.
  if (args.some(({ value }) => value.includes("\\")) || /^[-\0]/.test(args[0]?.value ?? "")) return undefined;
  const text = concatenate(args.flatMap((word, at) => (at === 0 ? [word] : [{ value: " " }, word])));
  return text.glob ? undefined : text;
}

function folderPrinted(flags: string, dir: string, { followsCd }: Invocation, facts: Facts): Value | undefined {
  if (dir === UNKNOWN || !/^(-[LP])?$/.test(flags)) return undefined;
  const real = facts.realPath(dir);
  return { value: flags === "-P" ? real : dir, mayBeEmpty: followsCd && facts.list(real).length === 0 };
}

function pathPrinted(name: string, args: Word[], dir: string, facts: Facts): Value | undefined {
  if (name === "readlink" && args[0]?.value !== "-f") return undefined;
  const [path, other] = args.slice(name === "readlink" ? 1 : 0).filter(({ value }, at) => at > 0 || value !== "--");
  if (!path || other || !isLiteral(path) || /^([-~]|\/*$)|\/\//.test(path.value)) return undefined;
  if (name === "basename") return { value: basename(path.value) };
  if (name === "dirname") return { value: dirname(path.value) };
  const [place] = locate(path, dir, facts) ?? [];
  return place && { value: place.path, mayBeEmpty: !facts.exists(place.path) };
}

/** With more than one file, grep puts a name before each count. */
function countsOneInput([flags, ...operands]: Word[]): boolean {
  const isPlain = (word: Word) => isLiteral(word) && !word.value.startsWith("-");
  return /^-[viwEF]*c[viwEF]*$/.test(flags?.value ?? "") && operands.length <= 2 && operands.every(isPlain);
}

function gitOutput(line: string, dir: string, facts: Facts): Value | undefined {
  if (/^(rev-parse( --short| --verify)? HEAD[~^\d]*|merge-base( \w[\w./~^-]*){2})$/.test(line)) return A_HASH;
  if (/^rev-list --count \w[\w./~^-]*$/.test(line)) return A_COUNT;
  const checkout = line === "rev-parse --show-toplevel" && dir !== UNKNOWN && facts.checkoutOf(facts.realPath(dir));
  if (checkout) return { value: checkout };
  // No part of a branch's name starts with a dot or holds a blank, so at worst it names a file beneath the folder.
  const printsBranch = /^(branch --show-current|rev-parse --abbrev-ref HEAD)$/.test(line);
  const listing =
    /^(?:ls-files(?: -z)?(?: --)?(?: [\w/]*(\*\.\w+)| \w[\w/-]*)?|diff(?: --cached| --staged)? --name-only(?: \w[\w./~^-]*)?)$/.exec(
      line,
    );
  if (!listing && !printsBranch) return undefined;
  return listed({ value: `./**/${listing?.[1] ?? "*"}`, glob: true, standIn: true });
}
