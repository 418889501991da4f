import type { Call } from "../engine/call.ts";
import type { Concern } from "../engine/concerns.ts";
import type { Trust } from "../engine/examined.ts";
import type { Hazard, Rating } from "../engine/program.ts";
import { trustInTask } from "../programs/code-files.ts";
import { namesCheck, ratingOfName, runTask } from "../programs/task-names.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral, type Value } from "../shell/value.ts";
import { brief, isListed, wordsOf } from "../wording.ts";
import { type FindTasks, type Task, withNeeds } from "./task.ts";

const SERVES = "dev develop start serve server preview watch";

/** `body` has the body judged as strictly as a command that the agent typed. */
export type WhereNameIsSilent = "check" | "work" | "body";

/** Runs a target or recipe. One that cannot be found is judged by its name, or else as `missing`. */
export function runNamedTask(
  call: Call,
  name: Word,
  find: FindTasks,
  silent: WhereNameIsSilent = "work",
  missing: Rating = silent === "check" ? "check" : "work",
): void {
  const isPlain = isLiteral(name) && /^[\w:./@,+-]+$/.test(name.value);
  const tasks = isPlain ? withNeeds(name.value, find) : [];
  if (!tasks.some(({ commands }) => commands.length > 0)) {
    runTask(call, name, missing);
    return;
  }
  if (name.value.includes("/")) call.touch(name, "use");
  call.has("check");
  runTasks(call, tasks, trustIn(call, name.value, silent));
}

/** `named` is what the name says, where that is not simply read from its words. */
export function trustIn(call: Call, name: string, silent: WhereNameIsSilent, named = ratingOfName(name)): Trust {
  const codeRead = namesCheck(name) || wordsOf(name).some((word) => isListed(word, SERVES)) ? "none" : "files";
  if (typeof named === "object") {
    return { lenient: false, isCheck: namesCheck(name), codeRead, unlessHarmless: [concernOf(call, name, named)] };
  }
  if ((named ?? silent) === "check") return { lenient: true, isCheck: true, codeRead: "none", unlessHarmless: [] };
  if (silent === "body") return { lenient: false, isCheck: false, codeRead, unlessHarmless: [] };
  const work: Concern = { rule: "project-work", reason: `${brief(name)} can make changes in the project.` };
  return { lenient: true, isCheck: false, codeRead, unlessHarmless: [work] };
}

export function runTasks(call: Call, tasks: Task[], trust: Trust, parameters: Value[] = []): void {
  for (const task of tasks) {
    const { name, file, cwd, commands } = task;
    call.executes(file);
    // What a check needs can have a name that says more than the tools in it do. A file's name says nothing.
    const named = /[./]/.test(name) || !trust.lenient ? undefined : ratingOfName(name);
    const isAlarming = typeof named === "object" && (named.rule === "publish" || named.rule === "destroy");
    const own = trustInTask(
      call,
      task,
      isAlarming ? { ...trust, unlessHarmless: [concernOf(call, name, named)] } : trust,
    );
    for (const script of commands) call.starts({ via: "script", cwd, script, parameters, trust: own });
  }
}

function concernOf(call: Call, name: string, { rule, does }: Hazard): Concern {
  const subject = call.name.endsWith(name) ? call.name : `${call.name} ${name}`;
  return { rule, reason: `${brief(subject)} ${does}.` };
}
