import { basename, dirname } from "node:path";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { apply, applyUnknown } from "./apply.ts";
import type { Call } from "./call.ts";
import { findProgram } from "./programs/index.ts";
import { runProjectFile } from "./programs/project-scripts.ts";
import { RULES } from "./rules.ts";
import { brief, isListed } from "./wording.ts";

const SYSTEM_FOLDERS = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin /usr/local/go/bin";
/** Where a project keeps the tools that it installed, and the launchers that stand for them. */
const PROJECT_TOOL = /(^|\/)(node_modules\/\.bin|\.?venv[\w.-]*\/bin|\.?env\/bin|vendor\/bin)\/[^/]+$|(^|\/)(gradlew|mvnw|bin\/(rails|rake|rspec|rubocop|bundle))$/;

/** The name that patterns and tables know a program by: `/bin/ls` is `ls`, and `./ls` is not. */
export function programName({ value }: Word): string {
  return value.startsWith("/") && isListed(dirname(value), SYSTEM_FOLDERS) ? basename(value) : value;
}

/** Finds out what a word starts, and judges the call by that. */
export function dispatch(word: Word, call: Call): void {
  const entry = isLiteral(word) ? findProgram(call.name) : undefined;
  if (entry) return apply(entry, call);

  const namesake = findProgram(basename(word.value).toLowerCase());
  if (!isLiteral(word)) {
    call.add({ rule: "opaque", reason: `The program ${brief(word.text)} is not known until the command runs.` });
    for (const argument of call.args) call.touch(argument, "mention");
  } else if (!word.value.includes("/")) applyUnknown(call);
  else if (namesake && PROJECT_TOOL.test(word.value) && call.facts.projectOf(call.pathOf({ value: dirname(word.value) }))) {
    call.has("check");
    call.report.executes.push(call.pathOf(word));
    return apply(namesake, call.with({ name: basename(word.value) }));
  } else runProjectFile(call, word, call.args);

  // `/tmp/x/rm`, or `RM` on a file system that ignores case, may well be the real thing. It earns its blocks, and no trust.
  if (!namesake) return;
  const { concerns, inner } = call.report;
  const [concernsBefore, innerBefore] = [concerns.length, inner.length];
  apply(namesake, call.with({ name: basename(word.value).toLowerCase() }));
  const isOwnScript = !concerns.slice(0, concernsBefore).some(({ rule }) => !rule.startsWith("project-"));
  const kept = concerns.splice(concernsBefore).filter(({ rule }) => RULES[rule].decision === "deny" || !isOwnScript);
  for (const concern of kept) call.add(concern);
  if (isOwnScript) inner.length = innerBefore;
  call.report.stem = undefined;
}
