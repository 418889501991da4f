// What `undo` and `diff` share: whose work is meant, and asking its machine.
import { UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import type { Order, ResultOf } from "../../wire/courier/orders.ts";
import type { SessionRef } from "../approvals/channels.ts";
import type { Core } from "../core.ts";
import type { Block, Span } from "../view/blocks.ts";
import { describePlace, describeTask } from "../view/wording.ts";
import type { Speaker } from "./command.ts";

export type WorkDependencies = Pick<
  Core,
  "machine" | "supervisor" | "sessions" | "approvals" | "currentLog" | "configWatch"
>;

export interface Place extends SessionRef {
  project: string;
}

/** The session that the owner replied to, or else the one that did something last. */
export async function sessionMeant(
  { supervisor, sessions }: WorkDependencies,
  ref: Speaker["session"],
): Promise<Place> {
  if (ref === "unknown")
    throw new UserError("It is not known which session that message is about, so nothing changed.");
  await supervisor.catchUp();
  const prompted = sessions.recent().filter(({ turn, typedAt }) => turn !== "idle" || typedAt);
  const session = ref ? sessions.find(ref) : prompted.sort((a, b) => b.changedAt - a.changedAt)[0];
  if (!session)
    throw new UserError(ref ? "That session is no longer known." : "No agent session has done anything yet.");
  return session;
}

/** Reads the subject of a button under a finished turn. */
export function turnNamed({ sessions }: WorkDependencies, subject: string): { place: Place; id: string } {
  const [key, id = ""] = subject.split(".");
  const place = sessions.list().find((each) => each.key === key);
  if (!place) throw new UserError(`That session is no longer known. On its machine, its turn is ${id}.`);
  return { place, id };
}

/** `there` is the command that does the same on that machine. */
export async function orderAt<Sent extends Order>(
  { supervisor: { couriers }, machine: ownMachine }: WorkDependencies,
  { machine, project }: Place,
  order: Sent,
  there: string,
): Promise<ResultOf<Sent>> {
  const isAway = machine !== ownMachine && couriers.isSilent(machine);
  const outcome = isAway ? ({ state: "unreachable" } as const) : await couriers.send(machine, order);
  if (outcome.state === "done") return outcome.result;
  if (outcome.state === "failed") throw new UserError(visibleLine(outcome.cause, 400));
  const mayBeDone = outcome.state === "unknown" && order.type === "undo" && order.confirmed;
  const fault = mayBeDone ? "took the order, but has not said how it went" : "does not answer, so nothing was done";
  throw new UserError(`${machine} ${fault}. Run this there, in ${visibleLine(project, 200)}:\n${there}`);
}

export function placeFold({ sessions }: WorkDependencies, place: Place, more: Span[][] = []): Block {
  const task = describeTask(sessions.find(place) ?? place);
  return { type: "fold", lines: [[`🤖 ${task}`], [`📁 ${describePlace(place)}`], ...more] };
}
