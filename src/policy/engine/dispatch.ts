import { basename, dirname } from "node:path";
import { folded } from "../paths/apple.ts";
import { findProgram, traitsOf } from "../programs/index.ts";
import { runProjectFile } from "../programs/project-scripts.ts";
import { ratingOfName } from "../programs/task-names.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { brief, isListed } from "../wording.ts";
import { apply, applyUnknown } from "./apply.ts";
import { isBlock } from "./built-in-blocks.ts";
import type { Call, Outcome } from "./call.ts";
import { hazardOfVerbs } from "./verbs.ts";

const SYSTEM_FOLDERS = "/bin /sbin /usr/bin /usr/sbin /usr/libexec /usr/local/bin /opt/homebrew/bin /usr/local/go/bin";
/** Where a project keeps the tools that it installed, and the launchers that stand for them. */
const PROJECT_TOOLS = [
  /(^|\/)(node_modules\/\.bin|\.?venv[\w.-]*\/bin|\.?env\/bin|vendor\/bin)\/[^/]+$/,
  /(^|\/)(gradlew|mvnw|artisan|manage\.py)$/,
  /(^|\/)bin\/(rails|rake|rspec|rubocop|bundle|brakeman|bundler-audit|kamal|console|phpunit|pest)$/,
];

/** The name that patterns and tables know a program by: `/bin/ls` is `ls`, and `./ls` is not. */
export function programName({ value }: Word): string {
  return value.startsWith("/") && isListed(dirname(value), SYSTEM_FOLDERS) ? basename(value) : value;
}

/** Finds out what a word starts, and judges the call by that. */
export function dispatch(word: Word, call: Call): void {
  const entry = isLiteral(word) ? findProgram(call.name) : undefined;
  if (entry) {
    apply(entry, call);
    if (traitsOf(call.name).inOrderOnMac && hasLateFlag(call.args)) apply({ ...entry, inOrder: true }, call);
    runWrappedCommand(call.outcome);
  } else if (isLiteral(word) && isProjectTool(word, call)) {
    const tool = call.with({ name: basename(word.value) });
    tool.has("check");
    call.executes(call.pathOf(word));
    dispatch({ ...word, value: tool.name }, tool);
  } else {
    judgeStranger(word, call);
    runWrappedCommand(call.outcome);
    judgeNamesake(word, call);
  }
}

/** A check passes with a tool that is not known, but not with what that tool is plainly told to run. */
function runWrappedCommand({ unknown: call }: Outcome): void {
  if (call?.script === undefined) return;
  const start = call.args.findIndex(
    ({ value }, at) => traitsOf(value).oftenWrapped || call.args[at - 1]?.value === "--",
  );
  if (start >= 0 && /^[a-z]/.test(call.args[start]?.value ?? "")) call.run(call.args.slice(start), "runner");
}

function hasLateFlag(args: Word[]): boolean {
  return args.some(({ value }, at) => at > 0 && value.startsWith("-"));
}

function isProjectTool({ value }: Word, call: Call): boolean {
  return (
    PROJECT_TOOLS.some((path) => path.test(value)) &&
    call.facts.projectOf(call.pathOf({ value: dirname(value) })) !== undefined
  );
}

function judgeStranger(word: Word, call: Call): void {
  if (!isLiteral(word)) {
    call.add({ rule: "opaque", reason: `The program ${brief(word.text)} is not known until the command runs.` });
    for (const argument of call.args) call.touch(argument, "mention");
    const hazard = hazardOfVerbs(basename(word.value), call.args);
    if (hazard) call.has(hazard);
  } else if (word.value.includes("/")) runProjectFile(call, word, call.args);
  else applyUnknown(call);
}

/** `/tmp/x/rm`, or `RM` on a file system that ignores case, may well be the real thing. It earns its blocks, and no trust. */
function judgeNamesake(word: Word, call: Call): void {
  const name = folded(basename(word.value));
  const namesake = findProgram(name);
  if (!namesake) return;
  const asNamesake = call.apart(name);
  apply(namesake, asNamesake);
  runWrappedCommand(asNamesake.outcome);
  const { concerns, inner, effects } = asNamesake.outcome;
  if (word.value.includes("/") && ratingOfName(name) === undefined)
    call.raise("runs-code", `is named like ${name}, but is another file`);
  const isOwnScript = call.outcome.concerns.every(({ rule }) => rule.startsWith("project-"));
  for (const concern of concerns) if (!isOwnScript || isBlock(concern.rule)) call.add(concern);
  if (isOwnScript) return;
  for (const each of inner) call.starts(each);
  for (const effect of effects) call.yields(effect);
}
