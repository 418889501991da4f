import type { Call } from "../engine/call.ts";
import type { Options } from "../engine/options.ts";
import { changes, installs, type Program, program, publishes, reveals } from "../engine/program.ts";
import { couldMatch } from "../paths/globs.ts";
import type { Word } from "../shell/steps.ts";
import { withNeeds } from "../tasks/task.ts";
import { Workspace } from "../tasks/workspaces.ts";
import { isListed } from "../wording.ts";
import { bare, checks, reads } from "./entry-kinds.ts";
import { filterTexts, NEAREST, packagesOf, runPackageScript, scriptsNamed } from "./package-scripts.ts";
import { runTask } from "./task-names.ts";

const PANTS_CHECKS = "test lint check list";

/** Tools that run package scripts: in the packages of a monorepo, or several at once. */
export const scriptRunners = () => [
  program("turbo", {
    ...monorepoRunner({
      values: "-F --filter --concurrency --output-logs --log-order --ui --env-mode",
      optional: "--dry --dry-run",
      switches: "--force --continue --no-cache --affected --only --parallel --no-daemon",
      judge(call, options) {
        const named = options.operands.slice(0, options.separatorAt);
        if (named[0]?.value === "ls") return;
        const goals = named.filter(({ value }, at) => at > 0 || !/^(run|watch)$/.test(value));
        runInWorkspace(call, goals, options.valuesOf("-F --filter"), options.operands.slice(named.length));
      },
    }),
    allows: ["turbo run build test --filter=web", "turbo ls", "turbo build --dry=json"],
    asks: ["turbo run deploy", "turbo login"],
  }),
  program("nx", {
    ...monorepoRunner({
      values: "-p --projects --exclude --base --head -t --target --targets --output-style --testFile",
      optional: "--parallel",
      switches: "--all --skip-nx-cache --skipNxCache --verbose --nx-bail --coverage --json --affected",
      judge: judgeNx,
    }),
    allows: [
      "nx show projects --json",
      "nx test cart",
      "nx run cart:lint",
      "nx run-many -t build,lint test",
      "nx affected -t test",
    ],
    asks: ["nx deploy cart", "nx run cart:build:deploy", "nx run-many -t build deploy", "nx release"],
  }),
  program("lerna", {
    strict: true,
    commands: {
      "ls list changed": { rating: "check", strict: true, switches: "-a -l --all --long --json" },
      run: monorepoRunner({
        values: "--scope --ignore --concurrency",
        optional: "--since",
        switches: "--stream --parallel --no-bail --include-dependencies",
        judge(call, options) {
          const scopes = options.has("--include-dependencies") ? [] : options.valuesOf("--scope");
          runInWorkspace(call, options.operands.slice(0, 1), scopes, options.operands.slice(1));
        },
      }),
      "publish version": publishes(),
      "bootstrap add": installs(),
    },
    allows: ["lerna run test --scope web"],
    asks: ["lerna publish"],
  }),
  program("npm-run-all npm-run-all2 run-s run-p", {
    strict: true,
    switches: "-s -p -l -n -c -r --serial --sequential --parallel --print-label --continue-on-error --race --silent",
    judge(call, { operands }) {
      for (const operand of operands) runMatchingScripts(call, operand);
    },
    allows: ["run-s lint test"],
    asks: ["npm-run-all -p build deploy"],
  }),
  program("concurrently conc", {
    strict: true,
    values: "-n -c -p -s -m --names --prefix --prefix-colors --success --max-processes",
    switches: "-k -r -g --kill-others --kill-others-on-fail --raw --group",
    judge(call, { operands }) {
      for (const operand of operands) {
        const script = /^(?:npm|pnpm|yarn|bun|node):(.*)/s.exec(operand.value)?.[1];
        if (script === undefined) call.runScript(operand);
        else runMatchingScripts(call, { ...operand, value: script });
      }
    },
    allows: ["concurrently -k 'tsc --noEmit' npm:lint"],
    asks: ["concurrently tsc 'git push'"],
  }),
  program("start-server-and-test start-test server-test", {
    rating: "work",
    does: "starts a server and runs tests against it",
    operands: "text",
    judge(call, { operands }) {
      for (const operand of operands.filter(({ value }) => !/^(https?(-get)?:|:?\d)/.test(value))) {
        if (/\s/.test(operand.value)) call.runScript(operand);
        else runMatchingScripts(call, operand);
      }
    },
    relaxes: ["start-server-and-test 'vite preview' 4173 test:e2e"],
  }),
  program("dotenv dotenvx env-cmd", {
    strict: true,
    inOrder: true,
    values: "-e -f -c --file --env-file",
    judge(call, { operands, flags }) {
      const isForTests = call.script !== undefined && !flags.some(({ value }) => /prod|stag/.test(value?.value ?? ""));
      if (!isForTests) call.has(reveals("hands the secrets of a .env file to a program"));
      const start = operands.findIndex(({ value }) => value === "--") + 1;
      call.run(operands.slice(start || (operands[0]?.value === "run" ? 1 : 0)));
    },
    launches: true,
    asks: ["dotenv -e .env -- ls"],
    denies: ["dotenvx run -f .env -- sudo ls"],
  }),
  program("nodemon", {
    rating: "work",
    does: "runs the project's program again on each change",
    operands: "use",
    strict: true,
    values: "-e -i -d -x --ext --ignore --delay --exec",
    uses: "-w --watch --config",
    switches: "-q -L --quiet --legacy-watch",
    judge(call, options) {
      const [command] = options.valuesOf("-x --exec");
      if (!command) call.run([{ text: "node", value: "node" }, ...options.operands], "runner");
      else call.runScript({ value: [command, ...options.operands].map(({ value }) => value).join(" ") });
    },
    relaxes: ["nodemon -e ts src/index.js", "nodemon --exec tsx src/index.ts"],
    asks: ["nodemon -x 'git push'", "nodemon scripts/deploy.js"],
  }),
  // Monorepo tools whose tasks tapgate judges by name.
  program("rush", {
    helps: true,
    commands: {
      "list check": checks("-v -p --json --version --path --full-path", "-t -o --to --only"),
      "install update add": installs(),
      publish: publishes(),
    },
    allows: ["rush list --json"],
    asks: ["rush update"],
  }),
  program("moon", {
    helps: true,
    commands: {
      "run r": {
        ...checks("--affected"),
        operands: "text",
        judge: (call, { operands }) =>
          operands.map((target) => runTask(call, target, changes("is a task that tapgate does not know"))),
      },
      query: { commands: { "projects tasks": reads("--affected") } },
    },
    allows: ["moon run :test web:lint"],
    asks: ["moon run web:deploy"],
  }),
  program("pants", {
    optional: "--changed-since --changed-dependents",
    commands: { [PANTS_CHECKS]: checks(), version: bare() },
    // It runs every goal that it is given.
    judge: (call, { operands }) =>
      operands
        .slice(1)
        .map((word) => !/[:/]/.test(word.value) && !isListed(word.value, PANTS_CHECKS) && call.unclear(word)),
    allows: ["pants test src::", "pants --changed-since=origin/main lint check"],
    asks: ["pants test publish ::", "pants --plugins=a test ::"],
  }),
];

function monorepoRunner(entry: Program): Program {
  return { rating: "check", operands: "text", strict: true, ...entry };
}

function judgeNx(call: Call, options: Options): void {
  const [first, ...rest] = options.operands;
  if (!first) return;
  const split = (words: Word[], mark: string) =>
    words.flatMap((word) => word.value.split(mark).map((value) => ({ ...word, value })));
  if (/^(show|list|report)$/.test(first.value) && options.separatorAt === undefined) return;
  if (/^(run-many|affected)$/.test(first.value)) {
    // A list of targets or projects goes on in the operands.
    const targets = split([...options.valuesOf("-t --target --targets"), ...rest], ",");
    runInWorkspace(call, targets, rest.length > 0 ? [] : options.valuesOf("-p --projects"), []);
  } else if (first.value === "run") {
    const [project, ...parts] = split(rest.slice(0, 1), ":");
    // `a:b` is a target of that name, or the target `a` in the configuration `b`.
    const whole = parts.length > 1 ? [{ ...first, value: parts.map(({ value }) => value).join(":") }] : [];
    if (project) runInWorkspace(call, [...parts.slice(0, 1), ...whole], [project], rest.slice(1));
    if (parts.length === 0) call.has(changes("runs a target that tapgate cannot find"));
  } else runInWorkspace(call, [first], rest.slice(0, 1), rest.slice(1));
}

function runInWorkspace(call: Call, goals: Word[], filters: Word[], args: Word[]): void {
  const workspace = new Workspace(call.realCwd, call.facts);
  for (const goal of goals) {
    runPackageScript(call, goal, args, withNeeds(goal.value, workspace.tasks(goal.value, filterTexts(filters))));
  }
  call.setStem(undefined);
}

/** The word is a script's name or a pattern such as `build:*`, and may go on with arguments. */
function runMatchingScripts(call: Call, word: Word): void {
  const [pattern = "", ...args] = word.value.trim().split(/\s+/);
  const packages = packagesOf(call, NEAREST);
  const matches = packages.flatMap(({ scripts }) => Object.keys(scripts)).filter((name) => couldMatch(pattern, name));
  const given = args.filter((value) => value !== "--").map((value) => ({ text: value, value }));
  for (const name of matches.length > 0 ? matches : [pattern]) {
    runPackageScript(call, { text: name, value: name }, given, scriptsNamed(call, name, packages));
  }
  call.setStem(undefined);
}
