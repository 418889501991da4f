import type { Call } from "../engine/call.ts";
import { exactPattern } from "../engine/patterns.ts";
import { changes } from "../engine/program.ts";
import type { Package } from "../facts/facts.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { runTasks, trustIn } from "../tasks/run.ts";
import type { Task } from "../tasks/task.ts";
import { scriptOf, Workspace } from "../tasks/workspaces.ts";
import { brief } from "../wording.ts";
import { passToCheck } from "./runners.ts";
import { namesCheck, ratingOfName } from "./task-names.ts";

/** The packages that a package manager runs a script in. */
export type Selection =
  | { kind: "nearest" }
  | { kind: "root" }
  /** Without filters, every package of the workspace. */
  | { kind: "workspaces"; filters: Word[]; withRoot?: boolean };

export const NEAREST: Selection = { kind: "nearest" };

export function packagesOf({ facts, realCwd }: Call, selection: Selection): Package[] {
  if (selection.kind === "nearest") return [facts.packageAt(realCwd) ?? []].flat();
  const workspace = new Workspace(realCwd, facts);
  if (selection.kind === "root") return workspace.rootPackage();
  const packages = workspace.packages(filterTexts(selection.filters));
  return selection.withRoot ? [...packages, ...workspace.rootPackage()] : packages;
}

/** A filter that is not known could select any package. */
export function filterTexts(filters: Word[]): string[] {
  return filters.flatMap((word) => (isLiteral(word) ? word.value.split(",") : "..."));
}

export function scriptsNamed({ facts }: Call, name: string, packages: Package[]): Task[] {
  return packages.flatMap((each) => scriptOf(each, name, facts));
}

/**
 * Runs a script of package.json or its kin. A check may hold tools that tapgate does not know;
 * any other script is judged as if the agent had typed its body.
 */
export function runPackageScript(call: Call, name: Word, args: Word[], tasks: Task[]): void {
  if (!isLiteral(name)) {
    call.unclear(name);
    return;
  }
  const script = call.with({ name: `${call.name} ${brief(name)}` });
  const named = ratingOfName(name.value);
  const isFound = tasks.some(({ commands }) => commands.length > 0);
  script.has("check");
  if (namesCheck(name.value) || !isFound) passToCheck(script, args);

  if (isFound) {
    const trust = trustIn(script, name.value, "body");
    const given = trust.lenient ? [] : args;
    for (const arg of given) if (!isLiteral(arg)) script.unclear(arg);
    const suffix = exactPattern(given.map(({ value }) => value));
    const withArguments = (task: Task) => {
      const commands = task.commands.map((text, at) => (at === 0 ? `${text} ${suffix}` : text));
      return task.name === name.value && suffix !== "" ? { ...task, commands } : task;
    };
    runTasks(script, tasks.map(withArguments), trust);
  } else if (named !== "check") script.has(named ?? changes("runs a script whose text tapgate cannot find"));
  // A grant for a script that is named for a danger, or that is not there yet, stays exact.
  call.setStem(typeof named === "string" || (isFound && named === undefined) ? script.name : undefined);
}
