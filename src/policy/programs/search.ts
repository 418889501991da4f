import { scan, touchOperands } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { type Program, program, runs } from "../engine/program.ts";
import type { Search } from "../paths/access.ts";
import { couldMatch, namesIn } from "../paths/globs.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, type Value } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { orHere } from "./files.ts";

const SOURCE_TYPES =
  "ts typescript js vue svelte py python go rust ruby java kotlin scala swift dart lua c h cpp cs csharp sql md markdown css html";
const PATTERN_FLAGS = "-e --regexp -f --file";

const grep = (): Program => ({
  values:
    "-e -m -A -B -C -d -D --regexp --max-count --include --exclude --exclude-dir --directories --label --after-context --before-context --binary-files --devices --group-separator",
  optional: "--color --colour --context",
  reads: "-f --file --exclude-from",
  // ugrep, which some machines have as grep, can run filters.
  unless: { "--filter --pager --view --config --save-config": runs() },
  judge(call, options) {
    const recursive = options.mayHave("-r -R --recursive --dereference-recursive -d --directories");
    judgeSearch(call, options, recursive, {
      hidden: true,
      followsLinks: options.mayHave("-R -S --dereference-recursive"),
      only: includedNames(options),
    });
  },
});

const ripgrep = (): Program => ({
  values:
    "-e -g -t -T -m -A -B -C -M -j -r -E -d --regexp --glob --iglob --type --type-not --type-add --max-count --max-depth --max-columns --max-filesize --context --after-context --before-context --replace --color --colors --sort --sortr --threads --encoding --engine --context-separator --field-context-separator --field-match-separator --path-separator --dfa-size-limit --regex-size-limit --pre-glob --type-clear --hyperlink-format --generate",
  switches: "--files --hidden --ignore",
  reads: "-f --file --ignore-file",
  unless: { "--pre --hostname-bin --pager": runs() },
  judge(call, options) {
    const globs = options.sureValuesOf("-g --glob --iglob").filter(({ value }) => !value.startsWith("!"));
    if (options.has("--files")) for (const root of orHere(options.operands)) call.touch(root, "list-tree");
    else {
      judgeSearch(call, options, true, {
        // A glob or a type also selects the hidden files that it matches.
        hidden: options.mayHave("--hidden -. -u --unrestricted -t --type") || globs.length > 0,
        followsLinks: options.mayHave("-L --follow"),
        only: globs.length > 0 ? globs : namesOfTypes(options),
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
    asks: [
      "rg --pre=x a",
      "rg KEY -g '.env*'",
      "rg x ~",
      "cd ~; ls | rg x < /dev/null",
      "cd ~ && rg x < /dev/null",
      "rg --path-separator --files x .env",
    ],
  }),
];

/** After an exclusion, GNU grep also opens the files that no `--include` names. */
function includedNames(options: Options): Word[] {
  return options.has("--exclude") || options.mayHave("--exclude-from") ? [] : options.sureValuesOf("--include");
}

/** Globs that stand for the types that ripgrep is given, or none where those could hold any file. */
function namesOfTypes(options: Options): Word[] {
  const globs = options.sureValuesOf("-t --type").map(({ value }) => {
    if (isListed(value, SOURCE_TYPES)) return "*.ts";
    if (isListed(value, "json toml xml txt php")) return `*.${value}`;
    if (value === "yaml") return "*.{yml,yaml}";
    return value === "elixir" ? "*.{ex,exs}" : "";
  });
  return options.mayHave("--type-add") || globs.includes("") ? [] : globs.map((value) => ({ text: "", value }));
}

function pathsOf(options: Options): Word[] {
  const [first, ...rest] = options.operands;
  // A glob in the pattern's place spills its other matches into the paths.
  return options.mayHave(PATTERN_FLAGS) || first?.glob ? options.operands : rest;
}

function judgeSearch(
  call: Call,
  options: Options,
  recursive: boolean,
  how: Omit<Search, "opens"> & { only: Word[] },
): void {
  const paths = pathsOf(options);
  if (!recursive) {
    touchOperands(call, paths, ["read"]);
    return;
  }
  const names = how.only.flatMap(({ value }) => namesIn(value));
  const opens = (name: string) =>
    names.length === 0 || names.some((only) => /[{\\\0]/.test(only) || couldMatch(only, name, true));
  for (const value of names) if (!/^\*+$/.test(value)) call.touch({ value, glob: true, hidden: true }, "read");

  // Where it is not sure which operand is the pattern, there may be no path at all.
  const isSure =
    options.has(PATTERN_FLAGS) === options.mayHave(PATTERN_FLAGS) &&
    !options.operands[0]?.glob &&
    options.find("--context").every(({ value }) => value);
  const readsPipe = call.name === "rg" && call.input !== undefined && call.input.from !== "file";
  const searchesHere = (paths.length === 0 || !isSure) && !readsPipe;
  for (const root of searchesHere ? [...paths, { value: "." }] : paths)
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
  const [only, other] = includedNames(options);
  const file = only && !other && /^\*\.\w+$/.test(only.value) ? only.value : "*";
  const lines = roots.flatMap(({ value }) => [`${value}/**/${file}`, ...(value === "." ? [] : [value])]);
  // The search itself was judged for the hidden files that it opens.
  return { value: lines.join("\n"), glob: true, standIn: true };
}
