import { type Harm, namesHarm } from "../alarming-words.ts";
import type { Call } from "../engine/call.ts";
import { changes, deletes, destroys, installs, migrates, publishes, type Rating } from "../engine/program.ts";
import type { Word } from "../shell/steps.ts";
import { isLiteral } from "../shell/value.ts";
import { isListed, wordsOf } from "../wording.ts";

const CHECKS =
  "test tests spec specs unit e2e check checks lint linter typecheck types tsc build compile verify validate vet coverage cov bench benchmark benchmarks analyze analyse clippy mypy pytest vitest jest eslint assemble";
const EDITS = "fix write format fmt update generate gen codegen";
const DATABASE = /^(db|database|flyway|liquibase)$/;
const OPERATING =
  /^(migrat|seed|sync$|apply$|send|notify|prod$|production$|staging$|live$|restart|stop$|kill|up$|down$|login|restore|docker|ssh$|db$)/;

/** What a script, target or task says of itself by its name. Undefined where the name says nothing. */
export function ratingOfName(name: string): Rating | undefined {
  const words = wordsOf(name);
  const named = (kind: RegExp) => words.some((word) => kind.test(word));
  const tellsOf = (harm: Harm) => words.some((word) => namesHarm(word, harm));
  if (tellsOf("publish") || tellsOf("send")) return publishes("is named for publishing or deploying");
  if (tellsOf("install")) return installs("is named for installing");
  if (named(/^(connected|device|devices)$/) && namesCheck(name)) return installs("is named for running on a device");
  if (named(/^(flash|burn|dfu)$/)) return installs("is named for writing to a device");
  if (named(DATABASE) && named(/^(clean|undo)$/)) return destroys("is named for emptying a database");
  if (named(/^(dist|real|mr)?clean(up)?$/)) return deletes("is named for cleaning up");
  if (tellsOf("destroy") || tellsOf("remove")) return destroys("is named for deleting");
  if (named(/^(migrate|seed)$/) && !namesCheck(name)) return migrates("is named for changing a database");
  if (named(/^database$/) && named(/^(update|import|load)$/) && !namesCheck(name))
    return migrates("is named for changing a database");
  if (named(OPERATING)) return changes("is named for changing a service or its data");
  if (!namesCheck(name)) return named(/^(format|fmt|prettier)$/) ? "work" : undefined;
  return words.some((word) => isListed(word, EDITS)) && !words.includes("check") ? "work" : "check";
}

export function namesCheck(name: string): boolean {
  return wordsOf(name).some((word) => isListed(word, CHECKS));
}

/** A task whose body tapgate cannot read. Its name may end up in a shell command. */
export function runTask(call: Call, task: Word, otherwise: Rating = "work"): void {
  if (!isLiteral(task) || !/^[\w:./@,+-]+$/.test(task.value)) call.unclear(task);
  else call.has(ratingOfName(task.value) ?? otherwise, task.value);
  if (task.value.includes("/")) call.touch(task, "use");
}
