import { basename } from "node:path";
import type { Word } from "../../shell/steps.ts";
import { isLiteral } from "../../shell/value.ts";
import type { Call } from "../call.ts";
import { changes, destroys, type Effect, installs, type Level, publishes } from "../program.ts";
import { brief, isListed } from "../wording.ts";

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
  if (named(DESTROYING)) return destroys("is named for deleting");
  if (named(OPERATING)) return changes("is named for changing a service or its data");
  if (!words.some((word) => isListed(word, CHECKS))) return undefined;
  return words.some((word) => isListed(word, EDITS)) && !words.includes("check") ? "work" : "check";
}

/** A target of make or a task runner, whose body tapgate cannot read. */
export function runTask(call: Call, task: Word): void {
  if (isLiteral(task)) call.has(effectOfName(task.value) ?? "work", task.value);
  else call.unclear(task);
}

/** A file that is run as a program. The project's own are ordinary work, unless a name says otherwise. */
export function runProjectFile(call: Call, file: Word, args: Word[], level?: Level): void {
  const path = call.pathOf(file);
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
  for (const word of args) {
    call.touch(word, "use");
    const named = /^[\w:=-]+$/.test(word.value) ? effectOfName(word.value) : undefined;
    if (typeof named === "object") call.has(named, word.value);
    if (/:\/\/(?!(localhost|127\.0\.0\.1)([:/]|$))/.test(word.value)) call.raise("network", `is given ${brief(word)}`);
  }
}
