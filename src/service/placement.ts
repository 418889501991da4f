import type { AskRequest } from "../wire/request.ts";
import type { Placement } from "./approvals/approvals.ts";
import type { Core } from "./core.ts";

/** Whether the agent's own dialog opens for a new request, and how long it has before the card follows. */
export function placementOf(ask: AskRequest, machine: string, { switches, sessions, configWatch }: Core): Placement {
  const ref = { machine, session: ask.session };
  const presence = switches.presence(machine);
  const atDesk = ask.canPrompt && presence !== "away";
  const isSomeoneThere = presence === "desk" || (presence === "auto" && sessions.typedRecently(ref));
  const holdMs = (atDesk || ask.dialog) && isSomeoneThere ? configWatch.config.deskGraceSeconds * 1000 : 0;
  return { machine, task: sessions.find(ref)?.task, atDesk, holdMs };
}
