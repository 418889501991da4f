import * as z from "zod/mini";
import { askRequest } from "../wire/protocol.ts";
import { callNotes } from "./call-notes.ts";
import { keyOf } from "./tool-text.ts";
import type { Visit } from "./visit.ts";

const CLOSE_MS = 1000;

const deskNote = z.object({ request: askRequest, deadline: z.number(), joined: z.boolean() });

/** The session's requests that were handed to the agent's own prompt. */
export function deskNotes({ home, call }: Visit) {
  return callNotes(home, call.session, "desk", deskNote);
}

/** The host never says that its dialog was answered. The call's result or the end of the turn shows it. */
export async function closeAnsweredAtDesk(visit: Visit): Promise<void> {
  const { home, call } = visit;
  const notes = deskNotes(visit);
  for (const { request } of notes.all()) {
    // A subagent's dialog can outlast the main agent's turn.
    const answered = call.event === "after-tool" ? request.call === keyOf(call) : request.subagent === undefined;
    if (!answered && call.event !== "session-end") continue;
    const { serviceClient } = await import("../wire/client.ts");
    const why = call.event === "session-end" ? "agent-gone" : "answered-at-desk";
    notes.take(request.id);
    await serviceClient(home).cancel(request.id, why, AbortSignal.timeout(CLOSE_MS));
  }
}
