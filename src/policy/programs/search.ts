import type { Word } from "../../shell/steps.ts";
import { isLiteral, type Value } from "../../shell/value.ts";
import { scan, touchOperands } from "../apply.ts";
import type { Call } from "../call.ts";
import { couldMatch } from "../globs.ts";
import type { Options } from "../options.ts";
import { type Program, program, runs } from "../program.ts";
import { orHere } from "./files.ts";

const PATTERN_FLAGS = "-e --regexp -f --file";

const grep = (): Program => ({
  values:
    "-e -m -A -B -C -d -D --regexp --max-count --include --exclude --exclude-dir --directories --label --after-context --before-context --binary-files",
  optional: "--color --colour --context",
  reads: "-f --file --exclude-from",
  // ugrep, which some machines have as grep, can run filters.
  unless: { "--filter --pager --view --config --save-config": runs() },
  judge(call, options) {
    const recursive = options.mayHave("-r -R --recursive --dereference-recursive -d --directories");
    judgeSearch(call, options, recursive, {
      hidden: true,
      followsLinks: options.mayHave("-R -S --dereference-recursive"),
      only: options.has("--exclude") ? [] : options.valuesOf("--include"),
    });
  },
});

const ripgrep = (): Program => ({
  values:
    "-e -g -t -T -m -A -B -C -M -j -r -E -d --regexp --glob --iglob --type --type-not --type-add --max-count --max-depth --max-columns --max-filesize --context --after-context --before-context --replace --color --colors --sort --sortr --threads --encoding",
  switches: "--files --hidden",
  reads: "-f --file --ignore-file",
  unless: { "--pre --hostname-bin --pager": runs() },
  judge(call, options) {
    const globs = options.valuesOf("-g --glob --iglob").filter(({ value }) => !value.startsWith("!"));
    const types = options.has("--type-add")
      ? []
      : options.valuesOf("-t --type").map((type) => ({ ...type, value: `*.${type.value}*` }));
    if (options.has("--files")) for (const root of orHere(options.operands)) call.touch(root, "list-tree");
    else {
      judgeSearch(call, options, true, {
        hidden: options.mayHave("--hidden -. -u --unrestricted") || globs.length > 0,
        followsLinks: options.mayHave("-L --follow"),
        only: types.some(({ value }) => !/^\*\.(ts|js|py|go|rust|java|ruby|c|cpp|md|css|html)\*$/.test(value))
          ? []
          : [...globs, ...types],
      });
    }
  },
});

export const search = () => [
  program("grep egrep fgrep ggrep", {
    ...grep(),
    allows: ["grep -rn .env src", "grep -e a -e b x.txt", "grep -rl foo --include='*.ts' . | xargs wc -l"],
    asks: [
      "grep -e KEY .env",
      "grep -f .env a",
      "cd ~ && grep -r x",
      "grep -r x /etc",
      "grep -r KEY --include=.env .",
      "grep --reg=x .env",
    ],
  }),
  program("rg", {
    ...ripgrep(),
    allows: ["rg -n 'foo' -g '*.ts' src", "rg --files"],
    asks: ["rg --pre=x a", "rg KEY -g '.env*'", "rg x ~"],
  }),
];

function pathsOf(options: Options): Word[] {
  const [first, ...rest] = options.operands;
  // A glob in the pattern's place spills its other matches into the paths.
  return options.mayHave(PATTERN_FLAGS) || first?.glob ? options.operands : rest;
}

function judgeSearch(
  call: Call,
  options: Options,
  recursive: boolean,
  how: { hidden: boolean; followsLinks: boolean; only: Word[] },
): void {
  const paths = pathsOf(options);
  if (!recursive) {
    touchOperands(call, paths, ["read"]);
    return;
  }
  const names = how.only.map(({ value }) =>
    value
      .slice(value.lastIndexOf("/") + 1)
      .replace(/\{[^{}]*\}$/, (list) =>
        /^\{((tsx?|jsx?|mjs|cjs|py|go|rs|md|vue|svelte|css|scss|html),?)+\}$/.test(list) ? "ts" : "*",
      ),
  );
  const opens = (name: string) =>
    names.length === 0 || names.some((only) => /[{\\\0]/.test(only) || couldMatch(only, name, true));
  for (const value of names)
    if (!value.startsWith("*") || /env|pem|key/.test(value)) call.touch({ value, glob: true }, "read");
  // After a flag that tapgate does not know, what looks like a path may be the pattern.
  const isSure = options.flags.every(
    ({ name, listed, value }) =>
      listed || value || !/^--(max|context|field|path-sep|dfa|regex|engine|devices|group)/.test(name),
  );
  const readsPipe = paths.length === 0 && call.name === "rg" && call.input !== undefined;
  for (const root of readsPipe ? [] : isSure ? orHere(paths) : [...paths, ...orHere([])])
    call.touch(root, "read-tree", { ...how, opens });
}

/** What `grep -l` or `rg -l` prints, as one stand-in a line. */
export function filesListedBySearch(name: string, args: Word[]): Value | undefined {
  const options = scan(name === "rg" ? ripgrep() : grep(), args);
  const plain = options.flags.every((flag) =>
    /^-([rlniEFwIZ0egt]|-include|-exclude|-exclude-dir|-null|-glob|-type)$/.test(flag.name),
  );
  const roots = orHere(pathsOf(options));
  if (!plain || !options.has("-l") || roots.some((root) => !isLiteral(root) || /\s/.test(root.value))) return undefined;
  const [only, other] = options.has("--exclude") ? [] : options.valuesOf("--include");
  const file = only && !other && /^\*\.\w+$/.test(only.value) ? only.value : "*";
  const lines = roots.flatMap(({ value }) => [`${value}/**/${file}`, ...(value === "." ? [] : [value])]);
  // The search itself was judged for the hidden files that it opens.
  return { value: lines.join("\n"), glob: true, standIn: true };
}
