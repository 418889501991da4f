import { dirname } from "node:path";
import { apply, applyUnknown } from "../engine/apply.ts";
import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, installs, type Program, program, publishes, reveals, runs } from "../engine/program.ts";
import { JAVASCRIPT } from "../languages/javascript.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { bare, reads } from "./entry-kinds.ts";
import { asLines, runInlineCode } from "./inline-code.ts";
import { testRunner } from "./javascript.ts";
import { NEAREST, packagesOf, runPackageScript, type Selection, scriptsNamed } from "./package-scripts.ts";
import { installer, notePackage, registryQuery } from "./packages.ts";
import { runProjectFile } from "./project-scripts.ts";
import { ratingOfName } from "./task-names.ts";

const PLAIN_SETTINGS = "registry prefix cache store-dir node-linker nodeLinker";
const INLINE_CODE = "-e --eval -p --print";

/** Any other flag can be a setting, and settings choose the shell, the registry and what Node loads. */
const managerFlags = (name: string): Program => ({
  strict: true,
  folder: "-C --prefix --dir --cwd",
  values: `--loglevel -F --filter --workspace ${name === "npm" ? "-w" : ""}`,
  switches:
    "-s -q -v -w -r -g --silent --quiet --if-present --workspaces --workspace-root --include-workspace-root --recursive --parallel --stream --bun --watch --hot --no-color --global --frozen-lockfile --immutable",
});

export const packageManagers = () => [
  program("npm", {
    ...manager("npm"),
    oftenWrapped: true,
    launches: ["exec"],
    // It can set a release going.
    grants: { except: /^version\b/ },
    allows: [
      "npm run test:unit -- -t 'delete a user'",
      "npm -w api run lint",
      "npm ls --depth=0",
      "npm view react version",
      "npm run",
      "npm audit",
      "npm config get registry",
      "npm owner ls react",
      "npm pack --dry-run",
      "npm -v",
    ],
    relaxes: ["npm run lint -- --fix", "npm run format"],
    asks: [
      "npm ci",
      "npm run dev",
      "npm test --script-shell=/tmp/x",
      "npm --prefix /tmp/x test",
      "npm run build:deploy",
      "npm audit fix",
      "npm view https://a.example/b",
      "npm test -- --config /tmp/a.js",
      "npm test -- --host 0.0.0.0",
      "npm version patch",
      "npm config get //r/:_authToken",
    ],
    denies: ["npm exec -- tapgate trust", "npm uninstall -g tapgate", "npm exec -c 'rm -rf a'"],
  }),
  program("pnpm yarn bun", {
    ...manager("pnpm"),
    oftenWrapped: true,
    launches: ["exec", "dlx"],
    grants: { except: /^version\b/ },
    only: { bun: { compiles: true, interprets: true, launches: ["x"] } },
    allows: [
      "pnpm --filter api test",
      "pnpm exec tsc",
      "yarn workspace api lint",
      "yarn tsc --noEmit",
      "bun test a.test.ts",
      "bun run typecheck",
    ],
    relaxes: ["bun scripts/gen.ts", "bun run src/a.ts"],
    asks: [
      "yarn",
      "pnpm dlx tsc",
      "pnpm add a",
      "bun -e 'fetch(a)'",
      "pnpm deploy",
      "bun /tmp/a.ts",
      "pnpm -r exec cat a",
      "yarn rm a",
      "yarn start --help",
    ],
    denies: ["pnpm dlx tapgate@latest serve", "yarn tapgate serve", "pnpm exec rm -rf a"],
  }),
  program("npx bunx pnpx", {
    ...executor(),
    oftenWrapped: true,
    launches: true,
    allows: ["npx --no-install eslint src"],
    asks: ["npx tsc@5", "npx -p a tsc", "npx cowsay", "npx --registry=https://a.example tsc"],
    denies: ["npx -y tapgate@1 uninstall", "npx -p tapgate tapgate serve"],
  }),
];

function manager(name: string): Program {
  return {
    ...managerFlags(name),
    inOrder: true,
    optional: INLINE_CODE,
    judge: judgeManager,
  };
}

function judgeManager(call: Call, options: Options): void {
  const [first, ...args] = options.operands;
  const selection = selectionOf(options, NEAREST);
  if (options.mayHave(INLINE_CODE)) {
    const code = asLines([...options.valuesOf(INLINE_CODE), ...options.operands]);
    runInlineCode(call, code, call.name === "bun" ? JAVASCRIPT : undefined);
    if (call.name === "bun") return;
  }
  if (!first) {
    if (call.name === "yarn" && !options.has("-v")) call.has(installs());
    return;
  }
  const commands = builtInCommands(call.name, selection);
  if (call.name === "yarn" && first.value === "workspace" && args.length > 1) {
    const filters = args.slice(0, 1);
    runScriptOrTool(call, args.slice(args[1]?.value === "run" ? 2 : 1), { kind: "workspaces", filters });
  } else if (call.name === "yarn" && first.value === "workspaces") apply(yarnWorkspaces(), call.with({ args }));
  else if (call.name === "npm" || Object.keys(commands).some((names) => isListed(first.value, names))) {
    apply({ helps: call.name === "npm", commands }, call.with({ args: options.operands }));
    // What is a command of one manager may be a script to the next.
    const isScriptToo = Object.hasOwn(call.facts.packageAt(call.realCwd)?.scripts ?? {}, first.value);
    if (isScriptToo && call.name !== "npm" && !isListed(first.value, "test start"))
      runScriptOrTool(call, options.operands, selection);
  } else runScriptOrTool(call, options.operands, selection);
}

/** Flags can stand both before and after the subcommand; `outer` is what those before it chose. */
function selectionOf(options: Options, outer: Selection): Selection {
  const filters = [...options.valuesOf("-w --workspace -F --filter"), ...("filters" in outer ? outer.filters : [])];
  const withRoot = options.has("--include-workspace-root") || ("withRoot" in outer && outer.withRoot);
  const namesRoot = options.find("-w --workspace-root").some(({ value }) => !value);
  if (filters.length > 0 || options.has("--workspaces -r --recursive") || outer.kind === "workspaces") {
    return { kind: "workspaces", filters, withRoot: withRoot || namesRoot };
  }
  return namesRoot ? { kind: "root" } : outer;
}

function yarnWorkspaces(): Program {
  const inEach: Program = {
    strict: true,
    inOrder: true,
    switches:
      "-A -R -W -p -t -v -i --all --recursive --parallel --topological --topological-dev --verbose --interlaced",
    values: "-j --jobs --from --include --exclude",
    judge(call, { operands }) {
      const words = operands.slice(operands[0]?.value === "run" ? 1 : 0);
      runScriptOrTool(call, words, { kind: "workspaces", filters: [], withRoot: call.name.endsWith("foreach") });
    },
  };
  return {
    commands: { "list info": { strict: true, switches: "-v --json" }, "foreach run": inEach, focus: installs() },
  };
}

function builtInCommands(name: string, selection: Selection): NonNullable<Program["commands"]> {
  // npm reads its own flags up to `--`; the others hand everything after the script's name to the script.
  const script = (implied?: string): Program => ({
    ...managerFlags(name),
    ...(name !== "npm" && (implied ? { inert: true, folder: undefined } : { inOrder: true })),
    judge(call, options) {
      const given = implied && name !== "npm" ? call.args : options.operands;
      const words = implied ? [{ text: implied, value: implied }, ...given] : given;
      runScriptOrTool(call.with({ name: implied ? name : call.name }), words, selectionOf(options, selection));
    },
  });
  const showsLogins = reveals("can show or change registry logins");
  const lists: Program = {
    strict: true,
    values: "--depth -w --workspace --filter --pattern --omit --audit-level --format",
    switches: "-g -a -r --global --all --json --long --prod --production --parseable --workspaces --recursive --dev",
  };
  return {
    ...(name === "bun" && {
      test: testRunner(),
      build: { rating: "check", writes: "--outfile --outdir" },
      pm: { commands: { "ls bin": lists } },
    }),
    "run run-script": script(),
    "test t tst": script("test"),
    start: script("start"),
    "exec x dlx": { ...executor(selection.kind !== "nearest"), inOrder: name !== "npm" || undefined },
    "ls list ll why explain outdated root prefix bin whoami fund query": lists,
    licenses: { commands: { "list ls": lists } },
    audit: { ...lists, judge: (call, { operands }) => operands.length > 0 && call.has(installs()) },
    "view info show search": registryQuery(),
    "install i in ci add a uninstall un remove rm update up upgrade dedupe prune link unlink rebuild create init":
      installer("--registry -w --workspace --filter --prefix --tag"),
    "publish unpublish deprecate deploy": publishes(),
    "dist-tag owner access": {
      commands: {
        "ls list ls-packages ls-collaborators": registryQuery(),
        "*": publishes("changes a package in the registry"),
      },
    },
    version: changes("sets the version, and may commit and tag it"),
    pack: {
      strict: true,
      switches: "--dry-run --json --ignore-scripts",
      judge(call, options) {
        if (!options.has("--dry-run") || options.operands.length > 0) call.has(changes("packs an archive"));
        // Packing runs these even in a dry run.
        for (const hook of ["prepack", "prepare", "postpack"]) {
          const tasks = scriptsNamed(call, hook, packagesOf(call, selection));
          if (tasks.length > 0) runPackageScript(call, { text: hook, value: hook }, [], tasks);
        }
        call.has("check");
      },
    },
    "cache store": { commands: { "path dir": bare(), "*": changes("changes the package manager's cache") } },
    "patch import env setup": changes("changes the package manager's own files"),
    config: {
      rating: showsLogins,
      commands: {
        get: {
          ...reads(),
          judge(call, { operands: [key, other] }) {
            if (!key || other || !isListed(key.value, PLAIN_SETTINGS)) call.has(showsLogins);
          },
        },
        "*": showsLogins,
      },
    },
    "get set token login": showsLogins,
    pkg: { commands: { get: lists } },
  };
}

function runScriptOrTool(call: Call, [word, ...given]: Word[], selection: Selection): void {
  if (!word) return;
  const args = given[0]?.value === "--" ? given.slice(1) : given;
  const [manager] = call.name.split(" ");
  const packages = packagesOf(call, selection);
  // pnpm takes `/pattern/` for all the scripts that match. Any script may, as far as tapgate can tell.
  const isPattern = manager === "pnpm" && /^\/.*\/$/.test(word.value);
  const names = isPattern ? packages.flatMap(({ scripts }) => Object.keys(scripts)) : [word.value];
  const prefix = isPattern ? (/^\/\^([\w:-]*)[\w:-][^|]*$/.exec(word.value)?.[1] ?? "") : "";
  const tasks = names.filter((name) => name.startsWith(prefix)).flatMap((name) => scriptsNamed(call, name, packages));
  const isOther = tasks.length === 0 && manager !== "npm" && isLiteral(word);

  if (isOther && manager === "bun" && /[/.]/.test(word.value)) runProjectFile(call, word, args);
  else if (isOther && isTool(word.value, call)) runTool(call, [word, ...args], selection.kind !== "nearest");
  else runPackageScript(call, word, args, tasks);
  if (selection.kind !== "nearest") return;
  call.executes(`${packages[0]?.dir ?? call.realCwd}/package.json`);
  for (const name of tasks.length > 0 ? [`pre${word.value}`, word.value, `post${word.value}`] : []) {
    const body = packages[0]?.scripts[name];
    if (body !== undefined) call.yields({ kind: "script", name, body, from: call.cwd });
  }
}

/** A script that calls a name which is no script means a program. */
function isTool(name: string, call: Call): boolean {
  return isListed(name, TOOLS) || (call.script !== undefined && ratingOfName(name) === undefined);
}

/** Programs that pnpm, yarn and bun run by name when no script has it. */
const TOOLS = `tsc vue-tsc tsx eslint oxlint stylelint prettier biome knip vitest jest mocha playwright cypress vite next
  astro tsup svelte-check turbo nx lerna prisma drizzle-kit rimraf tapgate`;

function executor(inWorkspaces = false): Program {
  return {
    strict: true,
    inOrder: true,
    switches: "-y --yes --no --no-install -q --quiet --silent --bun --offline",
    values: "-p --package -c --call",
    judge(call, options) {
      for (const name of options.valuesOf("-p --package")) {
        call.has(installs(`downloads and runs ${brief(name)}`));
        notePackage(call, name);
      }
      for (const script of options.valuesOf("-c --call")) {
        call.has(runs());
        call.runScript(script);
      }
      runTool(call, options.operands, inWorkspaces);
    },
  };
}

/** A tool that is not installed in the project would be downloaded. */
function runTool(call: Call, [word, ...args]: Word[], inWorkspaces: boolean): void {
  if (!word) return;
  const name = word.value.replace(/(?!^)@.*/s, "");
  const downloads = /dlx$|^pnpx$/.test(call.name) || name !== word.value || !isInstalled(name, call, inWorkspaces);
  if (downloads) {
    call.has(installs(`may download and run ${brief(word)}`));
    notePackage(call, word);
  }
  call.has("check");
  if (name.includes("/")) applyUnknown(call.with({ name: `${call.name} ${brief(word)}`, args }));
  // In a workspace it runs in a folder that is not known, so only a check, whose paths stay in the project, can pass.
  if (inWorkspaces && !isListed(name, TOOLS)) call.has(changes("runs a program in other packages"));
  call.run([{ ...word, value: name }, ...args], "runner");
}

function isInstalled(name: string, call: Call, inWorkspaces: boolean): boolean {
  const { facts } = call;
  const project = facts.projectOf(call.realCwd);
  if (project === undefined || !facts.exists(project) || inWorkspaces) return true;
  for (let dir = call.realCwd; facts.projectOf(dir); dir = dirname(dir)) {
    if (facts.exists(`${dir}/node_modules/.bin/${name}`)) return true;
  }
  return false;
}
