import * as z from "zod/mini";
import { askRequest } from "../wire/protocol.ts";
import { callNotes } from "./call-notes.ts";
import { keyOf } from "./tool-text.ts";
import type { Visit } from "./visit.ts";

const CLOSE_MS = 1000;
const DIALOG_POLL_MS = 200;

const deskNote = z.object({ request: askRequest, deadline: z.number(), joined: z.boolean() });

/** The session's requests that were handed to the agent's own prompt. */
export function deskNotes({ home, call }: Visit) {
  return callNotes(home, call.session, "desk", deskNote);
}

/** Signals when the agent's dialog has been answered, with that as its reason, or when the agent has gone. */
export async function watchDialog({ host, watchAgent }: Visit): Promise<AbortSignal> {
  const agent = await watchAgent();
  const over = new AbortController();
  let wasShowing = false;
  let wasStopped = false;
  setInterval(() => {
    const showing = host.showsDialog?.();
    if (wasShowing && showing === false) over.abort("answered-at-desk");
    // A no at the dialog stops the hook too, a moment before the dialog is seen to close.
    if (wasStopped) over.abort();
    wasShowing ||= showing === true;
    wasStopped = agent.aborted;
  }, DIALOG_POLL_MS).unref();
  return over.signal;
}

/** For a dialog that was not seen to close. The call's result or the end of the turn shows that it was answered. */
export async function closeAnsweredAtDesk(visit: Visit): Promise<void> {
  const { home, call } = visit;
  const notes = deskNotes(visit);
  for (const { request } of notes.all()) {
    if (call.event === "after-tool" && request.call !== keyOf(call)) continue;
    const { serviceClient } = await import("../wire/client.ts");
    const why = call.event === "session-end" ? "agent-gone" : "answered-at-desk";
    notes.take(request.id);
    await serviceClient(home).cancel(request.id, why, AbortSignal.timeout(CLOSE_MS));
  }
}
