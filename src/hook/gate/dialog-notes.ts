import * as z from "zod/mini";
import type { AgentEvent, CallEvent } from "../../agents/agent.ts";
import type { Home } from "../../base/config/home.ts";
import { newId } from "../../base/ids.ts";
import { callNotes } from "../../wire/call-notes.ts";
import { askRequest } from "../../wire/request.ts";
import { callDigest } from "../requests/digest.ts";

/** `id` is the request's. A dialog's event has no id for its call, so `digest` and `subagent` tie the two. */
const common = { id: z.string(), digest: z.string(), subagent: z.optional(z.string()) };

const dialogNote = z.discriminatedUnion("state", [
  /** The owner approved the call at the gate. A dialog that follows needs no second tap. */
  z.object({ ...common, state: z.literal("approved") }),
  /** The gate handed its request to the agent's dialog, and the phone can join in. */
  z.object({ ...common, state: z.literal("at-desk"), request: askRequest, deadline: z.number() }),
  /** The gate reached nobody, and is about to ask in the agent's dialog alone. */
  z.object({ ...common, state: z.literal("unreachable") }),
  /** The gate left the call to the agent's own permissions. `call` ties a card for it to that decision on record. */
  z.object({ ...common, state: z.literal("unsure"), call: z.string() }),
  /** A hook waits for the phone to answer the dialog. */
  z.object({ ...common, state: z.literal("waiting") }),
  /** The phone approved the dialog. `call` ties the call's result to that decision on record. */
  z.object({ ...common, state: z.literal("running"), call: z.optional(z.string()) }),
  /** The dialog was left to the terminal. `what` is for the notice that follows. */
  z.object({ ...common, state: z.literal("left"), what: z.string() }),
  /** The owner was told that the agent waits, which it says without naming a call. */
  z.object({ ...common, state: z.literal("reported"), digest: z.optional(z.string()) }),
]);

export type DialogNote = z.output<typeof dialogNote>;
type Details<Note = DialogNote> = Note extends unknown ? Omit<Note, keyof typeof common> : never;

/** What the hooks of one session tell each other about its dialogs. */
export function dialogNotes(home: Home, session: string) {
  const notes = callNotes(home, session, "dialogs", dialogNote);
  /** The oldest first. */
  const all = () => notes.all().sort((a, b) => (a.id < b.id ? -1 : 1));
  const identify = (call: CallEvent) => ({ digest: callDigest(home, call), subagent: call.subagent?.id });

  return {
    all,
    take: notes.take,
    write: (id: string, call: CallEvent, details: Details) => notes.write(id, { id, ...identify(call), ...details }),
    markReported({ subagent }: AgentEvent): void {
      const id = newId();
      notes.write(id, { id, subagent: subagent?.id, state: "reported" });
    },
    about(call: CallEvent): DialogNote[] {
      const { digest, subagent } = identify(call);
      return all().filter((note) => note.digest === digest && note.subagent === subagent);
    },
  };
}
