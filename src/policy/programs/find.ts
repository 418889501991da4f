import { basename } from "node:path";
import type { Removal } from "../effects.ts";
import type { Call } from "../engine/call.ts";
import { destroys, program, runs } from "../engine/program.ts";
import { couldMatch } from "../paths/globs.ts";
import { filesWritten, isPlainPath } from "../paths/named-files.ts";
import { coversHome, locate } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isKnown, isLiteral, isUnknown, UNKNOWN, type Value } from "../shell/value.ts";
import { onlyCleans } from "../tasks/cleanup.ts";
import { isListed } from "../wording.ts";
import { orHere } from "./files.ts";
import { substitute } from "./wrappers.ts";

const SWITCHES =
  "( ) ! , -not -a -and -o -or -print -print0 -ls -prune -quit -empty -depth -xdev -mount -true -false -readable -writable -executable -nouser -nogroup -daystart -noleaf -follow";
const TESTS =
  "-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -type -xtype -maxdepth -mindepth -size -perm -user -group -uid -gid -links -inum -samefile -mtime -mmin -atime -amin -ctime -cmin -newer -anewer -cnewer -newermt -newerct -newerat -fstype -printf";
const RUNNING = "-exec -execdir -ok -okdir";
const MAX_STAND_INS = 16;

interface Expression {
  roots: Word[];
  followsLinks: boolean;
  /** Each test, operator or action, with its arguments. */
  terms: { word: Word; args: Word[] }[];
}

export const find = () => [
  program("find gfind", {
    inert: true,
    judge: judgeFind,
    only: { find: { fileTool: true, opensNoFiles: true } },
    allows: [
      "find . -type f -name '*.py' -exec grep -l foo {} +",
      "find src \\( -name '*.ts' -o -name '*.js' \\) | xargs wc -l",
      "find . -name -delete",
    ],
    asks: [
      "find / -name x",
      "find . -fprint ~/x",
      "find . -name '.env*' -exec cat {} \\;",
      "find . ! -name '*.ts' -exec cat {} +",
      "find . -exec cat {} + -name '*.ts'",
      "find . -name '*.ts' -o -type f | xargs cat",
      "find . -exec {} \\;",
    ],
    denies: ["find . -execdir sudo ls \\;", "find ~ -delete"],
  }),
  program("fd fdfind", {
    values: "-e -t -d -E -S -c --extension --type --max-depth --exclude --size --color --changed-within",
    operands: ["text", "list-tree"],
    folder: "--base-directory -C",
    unless: { "-x -X --exec --exec-batch": runs(), "--search-path": runs("searches another folder") },
    judge(call, { operands }) {
      if (operands.length < 2) call.touch({ value: "." }, "list-tree");
      const at = call.args.findIndex(({ value }) => isListed(value, "-x -X --exec --exec-batch"));
      if (at >= 0) call.run([...call.args.slice(at + 1), { text: "", value: UNKNOWN }]);
    },
    allows: ["fd -e ts . src"],
    asks: ["fd -Hx cat"],
    denies: ["fd tmp -x rm -rf"],
  }),
];

function parse(args: Word[]): Expression {
  const start = Math.max(
    0,
    args.findIndex(({ value }) => !/^-[HLPEXsx]$/.test(value)),
  );
  const firstTerm = args.findIndex(({ value }, at) => at >= start && /^(-.|[(!]$)/.test(value));
  const terms: Expression["terms"] = [];
  for (let at = firstTerm < 0 ? args.length : firstTerm; at < args.length; ) {
    const word = args[at++] as Word;
    const from = at;
    if (isListed(word.value, RUNNING)) {
      const ends = () => args[at]?.value === ";" || (args[at]?.value === "+" && args[at - 1]?.value === "{}");
      while (at < args.length && !ends()) at++;
      terms.push({ word, args: args.slice(from, at++) });
    } else {
      if (isListed(word.value, `${TESTS} -fprint -fprint0 -fls -fprintf`)) at++;
      terms.push({ word, args: args.slice(from, at) });
    }
  }
  const followsLinks = args.some(({ value }) => value === "-L" || value === "-follow");
  return { roots: orHere(args.slice(start, firstTerm < 0 ? undefined : firstTerm)), followsLinks, terms };
}

function judgeFind(call: Call): void {
  const expression = parse(call.args);
  const depth = expression.terms.findLast(({ word }) => word.value === "-maxdepth")?.args[0]?.value;
  for (const root of expression.roots) {
    call.touch(root, depth === "0" || depth === "1" ? "list" : "list-tree");
    if (call.couldMatchOption(root)) call.unclear(root);
  }
  const runners = expression.terms.filter(({ word }) => isListed(word.value, RUNNING));
  const items = runners.length > 0 ? standIns(expression, runners[0]) : [];

  for (const term of expression.terms) {
    const { word, args } = term;
    for (const arg of args) if (arg.splits || call.couldMatchOption(arg)) call.unclear(arg);
    if (isListed(word.value, RUNNING)) {
      // An unknown word could be the `;` that ends the command.
      for (const arg of args) if (isUnknown(arg)) call.unclear(arg);
      const inner = word.value.endsWith("dir") ? call.with({ cwd: UNKNOWN }) : call;
      const isBatch = args.at(-1)?.value === "{}";
      for (const item of items) {
        const words = args.map((arg) => substitute(arg, "{}", item));
        // With `+`, what follows the first file is a file too.
        inner.run(isBatch ? [...words, ...words.slice(-1)] : words);
      }
    } else if (word.value === "-delete") {
      call.yields(removalBy(term, expression, call));
      const found = standIns(expression, term).map((item) => ({ text: item.value, ...item }));
      if (onlyCleans(call, found, false)) call.cleans("what it finds");
      else call.has(destroys("removes what it finds"), "-delete");
      const isRoot = (root: Word) => locate(root, call.cwd, call.facts)?.some((place) => coversHome(place, call.facts));
      const isNarrowed = expression.terms.some((each) => /^-i?(name|path|regex)$/.test(each.word.value));
      if (!isNarrowed && expression.roots.some(isRoot))
        call.raise("rm-root", "-delete removes the home folder or more");
    } else if (!isListed(word.value, SWITCHES) && !isListed(word.value, TESTS)) {
      call.unclear(word);
      for (const arg of args) call.touch(arg, "write");
    }
  }
}

/** Globs that cover every file on which `action` acts, or that is printed. */
function standIns({ roots, terms, followsLinks }: Expression, action?: Expression["terms"][number]): Value[] {
  const isOnlyAction = terms.every((term) => term === action || !isListed(term.word.value, RUNNING));
  const names = (isOnlyAction && requiredNames(action ? terms.slice(0, terms.indexOf(action)) : terms)) || ["*"];
  if (followsLinks || !roots.every(isLiteral) || roots.length * names.length > MAX_STAND_INS)
    return [{ value: UNKNOWN }];
  return roots.flatMap((root) => {
    const beneath = names.map((name) => ({
      value: `${root.value}/**/${name}`,
      glob: true,
      standIn: true,
      hidden: true,
    }));
    // A root may itself be a file.
    const isFound =
      !/(^|\/)\.{0,2}$/.test(root.value) && names.some((name) => couldMatch(name, basename(root.value), true));
    return isFound ? [...beneath, { value: root.value, standIn: true }] : beneath;
  });
}

/** Names of which a file must have one to pass these terms. Undefined where there is a way round them. */
function requiredNames(terms: Expression["terms"]): string[] | undefined {
  let at = 0;
  function alternatives(depth: number): string[] | undefined {
    const branches: (string[] | undefined)[] = [undefined];
    let negated = false;
    while (at < terms.length) {
      const { word, args } = terms[at++] as Expression["terms"][number];
      if (word.value === ")") break;
      if (word.value === "," || depth > 8) branches.push(undefined, undefined);
      if (isListed(word.value, "-o -or")) branches.push(undefined);
      const [name] = /^-i?name$/.test(word.value) ? args : [];
      const isPlain = name && !isUnknown(name) && !name.standIn && !/[\\\s/]/.test(name.value);
      const names = word.value === "(" && depth <= 8 ? alternatives(depth + 1) : isPlain ? [name.value] : undefined;
      if (!negated) branches[branches.length - 1] ??= names;
      negated = isListed(word.value, "! -not") && !negated;
    }
    return branches.includes(undefined) ? undefined : branches.flatMap((names) => names ?? []);
  }
  return alternatives(0);
}

function removalBy(
  action: Expression["terms"][number],
  { roots, terms, followsLinks }: Expression,
  call: Call,
): Removal {
  const tests = terms.slice(0, terms.indexOf(action));
  const onlyTests = action === terms.at(-1) && tests.every(({ word }) => isListed(word.value, `${SWITCHES} ${TESTS}`));
  const isPlain = (root: Word) => root.value === "." || isPlainPath(root, call.realCwd, call.facts);
  const { paths, within, unknown } = filesWritten(roots, call.cwd, call.facts);
  return {
    kind: "remove",
    by: "find",
    recursive: true,
    plain: call.name === "find" && onlyTests && !followsLinks && call.args.every(isKnown) && roots.every(isPlain),
    paths: [],
    within: [...paths, ...within],
    unknown: unknown || followsLinks,
    names: requiredNames(tests),
  };
}

/** What `find` prints, as one stand-in a line. */
export function filesFound(args: Word[]): Value | undefined {
  const expression = parse(args);
  const printsAt = expression.terms.findIndex(({ word }) => /^-print0?$/.test(word.value));
  const onlyTests = expression.terms.every(
    ({ word }) => isListed(word.value, `${SWITCHES} ${TESTS}`) && !/^-(ls|printf)$/.test(word.value),
  );
  if (!onlyTests || (printsAt >= 0 && printsAt < expression.terms.length - 1)) return undefined;
  const lines = standIns(expression).map(({ value }) => value);
  return lines.some((line) => /[\s\0]/.test(line))
    ? undefined
    : { value: lines.join("\n"), glob: true, standIn: true, hidden: true };
}
