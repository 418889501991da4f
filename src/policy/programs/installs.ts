import type { Manifests } from "../effects.ts";
import type { Call } from "../engine/call.ts";
import { Options } from "../engine/options.ts";
import { isLiteral } from "../shell/value.ts";
import { isListed } from "../wording.ts";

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

/** For any call that its entry rates as an install. Packages run scripts of their own, which may change anything. */
export function yieldInstall(call: Call): void {
  const listed = call.args.every(isLiteral) ? manifestsOf(call) : undefined;
  call.yields({ kind: "install", listed, ...(isPipOutsideEnvironment(call) && { machineWide: true }) });
  call.yields({ kind: "unknown" });
}

function isPipOutsideEnvironment({ name, earlier, facts }: Call): boolean {
  const activates = earlier.steps.some(
    (step) => isListed(step.name, "source .") && step.args[0]?.value.endsWith("/bin/activate"),
  );
  return /^pip[\d.]*( |$)/.test(name) && !activates && !facts.isExported("VIRTUAL_ENV");
}

function manifestsOf(call: Call): Manifests | undefined {
  const program = call.name.replace(/^(.*\/)?\.?v?env\/bin\/(?=pip[\d.]*$)/, "");
  for (const { commands, manifests, settings = [], ...syntax } of INSTALLERS) {
    const options = new Options(call.args, syntax);
    if (!commands.test([program, ...options.operands.map(({ value }) => value)].join(" "))) continue;
    const installsOthers = options.sureValuesOf("-e --editable").some(({ value }) => !/^\.(\[[\w,-]+\])?$/.test(value));
    if (installsOthers || options.flags.some(({ listed }) => !listed)) return undefined;
    return {
      names: manifests,
      settings,
      lists: options.sureValuesOf("-r --requirement").map((word) => call.pathOf(word)),
    };
  }
  return undefined;
}
