import { basename, dirname } from "node:path";
import type { Examined } from "../engine/examined.ts";
import { Options } from "../engine/options.ts";
import type { Facts } from "../facts/facts.ts";
import { locate } from "../paths/places.ts";
import { isLiteral } from "../shell/value.ts";
import { type ExaminedCall, type Matcher, valuesOf } from "./capability.ts";
import { leavesFilesAlone, removesOnlyBuildOutput } from "./deletion.ts";

interface Installer {
  /** The spellings that install what the manifests list. */
  commands: RegExp;
  /** The flags that choose among those packages, or change only how it reports. */
  switches?: string;
  values?: string;
  /** The names of the files that decide what is installed, and from where. */
  manifests: RegExp;
  /** The same, for files that are known by their folder. */
  settings?: string[];
}

const INSTALLERS: Installer[] = [
  {
    commands: /^(npm ci|(npm|pnpm|bun) (install|i)|yarn( install)?)$/,
    switches: `-s -q --silent --quiet --no-save --workspaces -r --recursive --frozen-lockfile --immutable --prefer-offline --offline --ignore-scripts --no-audit --no-fund --no-progress --production --prod --legacy-peer-deps`,
    values: "--omit --include --loglevel",
    manifests:
      /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-.*\.yaml|(yarn|bun)\.lockb?|bunfig\.toml|\.(npm|yarn)rc.*|\.pnpmfile\..*)$/,
  },
  {
    commands: /^(uv sync|(poetry|pdm|pipenv) (install|sync)|(uv )?pip[\d.]* install)$/,
    switches:
      "-q --quiet --no-cache-dir --frozen --locked --dev --no-dev --all-extras --all-groups --no-root --no-interaction",
    values: "-r --requirement -e --editable --extra --group",
    manifests:
      /^(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm)\.(lock|toml)|Pipfile.*|.*(requirements|constraints).*\.txt)$/,
  },
  { commands: /^bundle( install)?$/, switches: "--quiet", values: "-j --jobs", manifests: /^Gemfile|\.gemspec$/ },
  {
    commands: /^composer install$/,
    switches: "-n -q --no-interaction --no-dev --no-progress --prefer-dist",
    manifests: /^composer\.(json|lock)$/,
  },
  { commands: /^mix deps\.get$/, values: "--only", manifests: /^mix\.(exs|lock)$/ },
  { commands: /^go mod download$/, manifests: /^go\.(mod|sum|work)$/ },
  {
    commands: /^cargo fetch$/,
    switches: "--locked",
    manifests: /^Cargo\.(toml|lock)$/,
    settings: [".cargo/config.toml", ".cargo/config"],
  },
  { commands: /^(dart|flutter) pub get$/, manifests: /^pubspec.*\.(yaml|lock)$/ },
];

const DEFAULT_BRANCHES = ["HEAD", "main", "master"].map((name) => `refs/remotes/origin/${name}`);

export const installingAsCommitted: Matcher = (outer, { facts, before }) => {
  const invocation = asPlainPip(outer);
  const { program, args, cwd } = invocation;
  if (!args.every(isLiteral)) return undefined;
  for (const installer of INSTALLERS) {
    const options = new Options(args, installer);
    if (!installer.commands.test([program, ...valuesOf(options.operands)].join(" "))) continue;
    if (options.flags.some(({ listed }) => !listed)) return undefined;
    if (!before.every((part) => keepsManifests(part, facts))) return undefined;
    if (valuesOf(options.sureValuesOf("-e --editable")).some((value) => !/^\.(\[[\w,-]+\])?$/.test(value))) {
      return undefined;
    }
    const lists = options.sureValuesOf("-r --requirement").map((word) => locate(word, cwd, facts)?.[0]?.path ?? "/");
    if (!areCommitted(installer, lists, facts.realPath(cwd), facts)) return undefined;
    const label = "installing the dependencies as committed";
    return { capabilities: [{ id: "install-committed", label }], lifts: ["install", "project-check"] };
  }
  return undefined;
};

/** Another install that adds a package needs the owner's word itself. */
function keepsManifests(part: Examined, facts: Facts): boolean {
  const onlyInstalls = part.concerns.every(({ rule }) => rule === "install");
  return onlyInstalls || leavesFilesAlone(part) || removesOnlyBuildOutput(part, facts);
}

/** `python -m pip install` and `.venv/bin/pip install` are `pip install`. */
function asPlainPip(invocation: ExaminedCall): ExaminedCall {
  const program = invocation.program.replace(/^(.*\/)?\.?v?env\/bin\/(?=(pip|python)[\d.]*$)/, "");
  const [flag, module, ...args] = invocation.args;
  const isModule = /^python[\d.]*$/.test(program) && flag?.value === "-m" && module?.value === "pip";
  return isModule ? { ...invocation, program: "pip", args } : { ...invocation, program };
}

/** Every manifest of the checkout is as it was committed, since one may pull in another. */
function areCommitted(
  { manifests: names, settings = [] }: Installer,
  named: string[],
  dir: string,
  facts: Facts,
): boolean {
  const checkout = facts.checkoutOf(dir);
  if (!checkout) return false;
  // An agent can commit a new package itself, so only what has reached the default branch on origin counts.
  const refs = facts.git.refs(checkout, DEFAULT_BRANCHES);
  const shared = DEFAULT_BRANCHES.find((ref) => refs?.has(ref));
  const commit = shared ? facts.git.mergeBase(checkout, shared) : "HEAD";
  if (commit === undefined) return false;
  // Taking a lock file or a registry's settings away also changes what is installed.
  const [tracked, untracked] = [facts.git.tracked(checkout, commit), facts.git.untracked(checkout)];
  if (!tracked || !untracked) return false;
  // The installer also reads the ignored ones on its way up.
  const onTheWay: string[] = [];
  for (let folder = dir; folder.startsWith(checkout); folder = dirname(folder)) {
    onTheWay.push(...facts.list(folder).map(({ name }) => `${folder}/${name}`));
    onTheWay.push(...settings.map((name) => `${folder}/${name}`).filter((path) => facts.exists(path)));
  }
  // A list of requirements may include its siblings, whatever they are called.
  const isBesideList = (path: string) => path.endsWith(".txt") && named.some((list) => dirname(list) === dirname(path));
  const manifests = [...tracked, ...untracked, ...onTheWay].filter(
    (path) => names.test(basename(path)) || settings.some((name) => path.endsWith(`/${name}`)),
  );
  const all = [...new Set([...manifests, ...named, ...tracked.filter(isBesideList)])];
  if (!shared && !all.every((path) => facts.predatesSession(path))) return false;
  return all.length > 0 && facts.git.canRestore(all, commit);
}
