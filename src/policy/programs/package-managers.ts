import { dirname } from "node:path";
import type { Word } from "../../shell/steps.ts";
import { isLiteral } from "../../shell/value.ts";
import { apply, applyUnknown } from "../apply.ts";
import type { Call } from "../call.ts";
import type { Options } from "../options.ts";
import { exactPattern } from "../patterns.ts";
import { changes, installs, type Program, program, publishes, reveals, runs } from "../program.ts";
import { brief, isListed } from "../wording.ts";
import { testRunner } from "./javascript.ts";
import { installer, notePackage, registryQuery } from "./packages.ts";
import { runProjectFile } from "./project-scripts.ts";
import { effectOfName } from "./task-names.ts";
import { passToCheck } from "./tool-kinds.ts";

const WORKSPACE_FLAGS = "-w --workspace --workspaces -F --filter -r --recursive --workspace-root";

/** Any other flag can be a setting, and settings choose the shell, the registry and what Node loads. */
const managerFlags = (name: string): Program => ({
  strict: true,
  folder: "-C --prefix --dir --cwd",
  values: `--loglevel -F --filter --workspace ${name === "npm" ? "-w" : ""}`,
  switches:
    "-s -q -v -w -r -g --silent --quiet --if-present --workspaces --workspace-root --recursive --parallel --stream --bun --no-color --global",
});

export const packageManagers = () => [
  program("npm", {
    ...manager("npm"),
    allows: [
      "npm run test:unit -- -t 'delete a user'",
      "npm -w api run lint",
      "npm ls --depth=0",
      "npm view react version",
      "npm run",
      "npm audit",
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
      "bun -e 'a()'",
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
    allows: ["npx --no-install eslint src"],
    asks: ["npx tsc@5", "npx -p a tsc", "npx cowsay", "npx --registry=https://a.example tsc"],
    denies: ["npx -y tapgate@1 uninstall", "npx -p tapgate tapgate serve"],
  }),
];

function manager(name: string): Program {
  return {
    ...managerFlags(name),
    inOrder: true,
    unless: { "-e --eval -p --print": runs("runs inline code") },
    judge: judgeManager,
  };
}

function judgeManager(call: Call, options: Options): void {
  const [first, ...args] = options.operands;
  const inWorkspaces = options.has(WORKSPACE_FLAGS);
  if (!first) {
    if (call.name === "yarn" && !options.has("-v")) call.has(installs());
    return;
  }
  const commands = builtInCommands(call.name, inWorkspaces);
  if (call.name === "yarn" && first.value === "workspace" && args.length > 1)
    runScriptOrTool(call, args.slice(args[1]?.value === "run" ? 2 : 1), true);
  else if (call.name === "npm" || Object.keys(commands).some((names) => isListed(first.value, names))) {
    apply({ helps: call.name === "npm", commands }, call.with({ args: options.operands }));
    // What is a command of one manager may be a script to the next.
    const isScriptToo = Object.hasOwn(call.facts.packageAt(call.realCwd)?.scripts ?? {}, first.value);
    if (isScriptToo && call.name !== "npm" && !isListed(first.value, "test start"))
      runScriptOrTool(call, options.operands, inWorkspaces);
  } else runScriptOrTool(call, options.operands, inWorkspaces);
}

function builtInCommands(name: string, inWorkspaces: boolean): NonNullable<Program["commands"]> {
  // npm reads its own flags up to `--`; the others hand everything after the script's name to the script.
  const script = (implied?: string): Program => ({
    ...managerFlags(name),
    ...(name !== "npm" && (implied ? { inert: true, folder: undefined } : { inOrder: true })),
    judge(call, options) {
      const given = implied && name !== "npm" ? call.args : options.operands;
      const words = implied ? [{ text: implied, value: implied }, ...given] : given;
      runScriptOrTool(
        call.with({ name: implied ? name : call.name }),
        words,
        inWorkspaces || options.has(WORKSPACE_FLAGS),
      );
    },
  });
  const lists: Program = {
    strict: true,
    values: "--depth -w --workspace --filter --pattern --omit --audit-level",
    switches: "-g -a -r --global --all --json --long --prod --production --parseable",
  };
  return {
    ...(name === "bun" && {
      test: testRunner(),
      build: { effect: "check", writes: "--outfile --outdir" },
      pm: { commands: { "ls bin": lists } },
    }),
    "run run-script": script(),
    "test t": script("test"),
    start: script("start"),
    "exec x dlx": { ...executor(inWorkspaces), inOrder: name !== "npm" || undefined },
    "ls list ll why explain outdated root prefix bin whoami": lists,
    audit: { ...lists, judge: (call, { operands }) => operands.length > 0 && call.has(installs()) },
    "view info show search": registryQuery(),
    "install i in ci add a uninstall un remove rm update up upgrade dedupe prune link unlink rebuild create init":
      installer("--registry -w --workspace --filter --prefix --tag"),
    "publish unpublish deprecate dist-tag deploy owner access": publishes(),
    "version pack cache store patch import env setup": changes(),
    "config get set token login": reveals("can show or change registry logins"),
    pkg: { commands: { get: lists } },
  };
}

function runScriptOrTool(call: Call, [word, ...given]: Word[], inWorkspaces: boolean): void {
  if (!word) return;
  const args = given[0]?.value === "--" ? given.slice(1) : given;
  const [manager] = call.name.split(" ");
  const manifest = inWorkspaces ? undefined : call.facts.packageAt(call.realCwd);
  const scriptOf = (name: string) =>
    manifest && Object.hasOwn(manifest.scripts, name) ? manifest.scripts[name] : undefined;
  const body = scriptOf(word.value);
  const script = call.with({ name: `${call.name} ${brief(word)}` });
  const named = effectOfName(word.value);

  if (!isLiteral(word)) call.unclear(word);
  else if (body === undefined && manager === "bun" && /[/.]/.test(word.value)) runProjectFile(call, word, args);
  else if (body === undefined && manager !== "npm" && isListed(word.value, TOOLS))
    runTool(call, [word, ...args], inWorkspaces);
  else {
    script.has("check");
    if (manifest) call.report.executes.push(`${manifest.dir}/package.json`);
    if (typeof named === "object") script.has(named);
    if (named === "check" || body === undefined) passToCheck(script, args);
    if (named !== "check" && body !== undefined && manifest) {
      for (const arg of args) if (!isLiteral(arg)) script.unclear(arg);
      const line = `${body} ${exactPattern(args.map(({ value }) => value))}`;
      for (const value of [scriptOf(`pre${word.value}`), line, scriptOf(`post${word.value}`)]) {
        if (value) script.with({ cwd: manifest.dir }).runScript({ value }, "package-script");
      }
    } else if (named === "work") script.has("work");
    else if (named === undefined) script.has(changes("runs a script whose text tapgate cannot find"));
    // A grant for a script that is named for a danger, or that is not there yet, stays exact.
    call.report.stem = body !== undefined || typeof named === "string" ? script.name : undefined;
  }
}

/** Programs that pnpm, yarn and bun run by name when no script has it. */
const TOOLS =
  "tsc vue-tsc tsx eslint prettier biome vitest jest mocha playwright vite next turbo nx prisma rimraf tapgate";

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
