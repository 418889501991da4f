import { basename, dirname } from "node:path";
import type { Word } from "../../shell/steps.ts";
import { isLiteral } from "../../shell/value.ts";
import { apply } from "../apply.ts";
import type { Call } from "../call.ts";
import {
  changes,
  deletes,
  destroys,
  type Effect,
  installs,
  type Level,
  type Program,
  publishes,
  runs,
} from "../program.ts";
import { brief, isListed } from "../wording.ts";
import { judgeTapgate } from "./forbidden.ts";

const CHECKS =
  "test tests spec specs unit e2e check checks lint linter typecheck types tsc build compile verify validate vet coverage cov bench benchmark benchmarks analyze analyse clippy mypy pytest vitest jest eslint assemble";
const EDITS = "fix write format fmt update generate gen codegen";
const PUBLISHING =
  /^(pre|post|re|un)?(deploy|publish|releas|ship$|push|upload|promot|rollout|rollback|submit|distribut|provision)/;
const INSTALLING = /^(pre|post|re|un)?(install|setup$|bootstrap|upgrade|deps$|link$)/;
const DESTROYING =
  /^(dist|real|mr)?(clean|clobber|proper|destroy|drop|reset|purge|prune|wipe|nuke|delete|remove|rm$|teardown|truncate|erase)/;
const OPERATING =
  /^(migrat|seed|sync$|apply$|send|notify|prod$|production$|staging$|live$|restart|stop$|kill|up$|down$|login|restore|docker|ssh$|db$)/;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

/** What a script, target or task says of itself by its name. Undefined where the name says nothing. */
export function effectOfName(name: string): Effect | undefined {
  const words = wordsOf(name);
  const named = (kind: RegExp) => words.some((word) => kind.test(word));
  if (named(PUBLISHING)) return publishes("is named for publishing or deploying");
  if (named(INSTALLING)) return installs("is named for installing");
  if (named(/^clean$/)) return deletes("is named for cleaning up");
  if (named(DESTROYING)) return destroys("is named for deleting");
  if (named(OPERATING)) return changes("is named for changing a service or its data");
  if (!words.some((word) => isListed(word, CHECKS))) return named(/^(format|fmt|prettier)$/) ? "work" : undefined;
  return words.some((word) => isListed(word, EDITS)) && !words.includes("check") ? "work" : "check";
}

/** A target of make or a task runner, whose body tapgate cannot read. Its name may end up in a shell command. */
export function runTask(call: Call, task: Word, otherwise: Effect = "work"): void {
  if (!isLiteral(task) || !/^[\w:./@,+-]+$/.test(task.value)) call.unclear(task);
  else call.has(effectOfName(task.value) ?? otherwise, task.value);
  if (task.value.includes("/")) call.touch(task, "use");
}

/** A file that is run as a program. The project's own are ordinary work, unless a name says otherwise. */
export function runProjectFile(call: Call, file: Word, args: Word[], level?: Level): void {
  const path = call.pathOf(file);
  if (isTapgate(path, file, call)) {
    judgeTapgate(call.with({ name: "tapgate", args }));
  }
  const project = isLiteral(file) ? call.facts.projectOf(path) : undefined;
  // Installed packages are not the project's own scripts.
  if (
    project === undefined ||
    (!level && /\/(node_modules|\.?venv|site-packages)\//.test(path.slice(project.length)))
  ) {
    call.add({ rule: "runs-code", reason: `It runs ${brief(file)}, which is not one of the project's scripts.` });
    for (const word of [file, ...args]) call.touch(word, "mention");
    return;
  }
  const script = call.with({ name: file.value });
  const named = effectOfName(path.slice(project.length));
  const isTest = /^(run[_-]?)?tests?([_.-]|$)|[_.-](test|spec)\.\w+$/.test(basename(path));
  script.has(level ?? (typeof named === "object" ? named : isTest ? "check" : "work"));
  call.report.executes.push(path);
  if (!level) call.touch(file, "use");
  passToScript(script, args);
}

/** Arguments for code that tapgate cannot read: its paths must lie in the project, and its verbs be harmless. */
export function passToScript(call: Call, args: Word[]): void {
  call.report.stem = undefined;
  for (const word of args) {
    call.touch(word, "use");
    const named = /^[\w:=-]+$/.test(word.value) ? effectOfName(word.value) : undefined;
    if (typeof named === "object") call.has(named, word.value);
    if (/:\/\/(?!(localhost|127\.0\.0\.1)([:/]|$))/.test(word.value)) call.raise("network", `is given ${brief(word)}`);
  }
}

function isTapgate(path: string, file: Word, call: Call): boolean {
  if (/(^|\/)tapgate(\/dist\/cli(\.js)?)?$/.test(file.value) && file.value.includes("/")) return true;
  return (
    /\/(dist\/cli(\.js)?|src\/cli\/main\.ts)$/.test(path) && call.facts.packageAt(dirname(path))?.name === "tapgate"
  );
}

/** Flags that mean the same to most test runners and linters. */
export const checkFlags = (): Record<string, Effect> => ({
  "--fix --write -u --update --updateSnapshot --update-snapshots": "work",
  "--exec --eval --require --import --loader --preload --node-options --onSuccess --script-shell":
    runs("can run other code"),
});

/** Arguments for a check that is known only by its name. */
export function passToCheck(call: Call, args: Word[]): void {
  const judge: Program["judge"] = () => {
    for (const word of args)
      if (/(^|=)(\s*\{|data:)/.test(word.value)) call.has(runs("is given inline code or settings"));
  };
  apply(
    {
      effect: "check",
      values: "-t -g -k --grep --testNamePattern",
      writes: "--outDir --outputFile --output-file -o",
      unless: checkFlags(),
      judge,
    },
    call.with({ args }),
  );
}

/** Starts a tool or script in the project's environment, as `uv run` and `bundle exec` do. */
export function runner(entry: Program): Program {
  return {
    effect: "check",
    operands: "text",
    inOrder: true,
    strict: true,
    judge(call, { operands }) {
      const [first, ...args] = operands;
      if (first?.value.includes("://")) call.has(installs("downloads and runs code"));
      else if (first?.value.endsWith(".py")) runProjectFile(call, first, args);
      // Given one word, some runners hand it to a shell.
      else if (first && args.length === 0 && /\s/.test(first.value)) call.runScript(first);
      else call.run(operands, "runner");
    },
    ...entry,
  };
}

/** Rewrites its operands, unless one of these flags makes it only report. */
export function formatter(reportsOnly: string): Program {
  return {
    effect: "check",
    switches: reportsOnly,
    judge(call, options) {
      if (options.find(reportsOnly).some(({ listed, value }) => listed && !value)) return;
      call.has("work");
      for (const file of options.operands) call.touch(file, "write");
    },
  };
}
