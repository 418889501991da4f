// No agent says that its dialog was answered at the terminal. These are the signs of it.

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { AgentEvent, EventOf } from "../../agents/agent.ts";
import { transcriptTail } from "../../agents/session-facts.ts";
import { listAt } from "../../agents/settings-files.ts";
import { callKey } from "../../agents/tool-text.ts";
import { relaysTurns } from "../../base/config/config.ts";
import { attempt } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { cutShort } from "../../base/visible.ts";
import { serviceClient } from "../../wire/client.ts";
import { type DialogNote, dialogNotes } from "../gate/dialog-notes.ts";
import { notify } from "../gate/notices.ts";
import type { Saving } from "../gate/saving.ts";
import type { Surroundings } from "../gate/surroundings.ts";
import { originOf } from "../requests/origin.ts";

const COMMAND_LENGTH = 200;
const CLOSE_MS = 1000;
const POLL_MS = 200;
/** The agent has one status for all its dialogs, which may flicker between one and the next. */
const POLLS_UNTIL_CLOSED = 3;
/** Copying takes at most a twentieth of the time that a dialog is open. */
const PAUSES_PER_COPY = 20;

/** Signals when the agent's dialogs have all been answered, with that as its reason, or when the agent has gone. */
export async function watchDialog({ agent, env, watchAgent }: Surroundings): Promise<AbortSignal> {
  const agentGone = await watchAgent();
  const over = new AbortController();
  let pollsSinceShown: number | undefined;
  let wasStopped = false;
  setInterval(() => {
    const showing = agent.showsDialog?.(env);
    if (showing) pollsSinceShown = 0;
    else if (showing === false && pollsSinceShown !== undefined) pollsSinceShown++;
    if (pollsSinceShown === POLLS_UNTIL_CLOSED) over.abort("answered-at-desk");
    // A no at the dialog stops the hook. An agent that quits does so too, but takes its status along.
    if (wasStopped) over.abort(showing === undefined ? undefined : "answered-at-desk");
    wasStopped = agentGone.aborted;
  }, POLL_MS).unref();
  return over.signal;
}

/**
 * No hook runs between a yes at the terminal and the call, so its checkpoint is kept fresh while the dialog shows.
 * A copy counts only if the dialog still shows a moment later, since the agent's status lags behind the call's start.
 */
export async function keepSaving(saving: Saving, event: AgentEvent, surroundings: Surroundings, signal: AbortSignal) {
  const { home, agent, env, clock } = surroundings;
  const notes = dialogNotes(home, event.session);
  for (let pauseMs = POLL_MS; ; ) {
    await sleep(pauseMs, undefined, { signal });
    const started = clock.elapsed();
    const keep = saving.draft();
    pauseMs = Math.max(POLL_MS, (clock.elapsed() - started) * PAUSES_PER_COPY);
    await sleep(POLL_MS * POLLS_UNTIL_CLOSED, undefined, { signal });
    if (!agent.showsDialog?.(env)) continue;
    if (notes.all().filter(({ state }) => state === "waiting").length === 1) keep();
  }
}

/** Closes the cards, and forgets the approvals, that an event shows to be out of date. */
export async function settleDialogs(event: AgentEvent, surroundings: Surroundings): Promise<void> {
  const { home, agent, env, clock, recorder } = surroundings;
  const notes = dialogNotes(home, event.session);
  const outdated = outdatedBy(event, notes).filter(({ id }) => notes.take(id));
  const wasWaiting = outdated.some(({ state }) => state === "left" || state === "reported");
  if (wasWaiting && "tool" in event && !agent.showsDialog?.(env)) {
    await recorder.record({ type: "session", id: newId(), ...originOf(event), at: clock.now(), event: "moved-on" });
  }
  for (const note of outdated) {
    if (note.state === "waiting" || note.state === "at-desk") {
      const why = event.type === "session-end" ? "agent-gone" : "answered-at-desk";
      await serviceClient(home)
        .cancel(note.id, why, AbortSignal.timeout(CLOSE_MS))
        .catch(() => {});
    }
    if (note.state === "running" && note.call && event.type === "after-tool" && note.call !== callKey(event)) {
      const result = { call: note.call, ok: event.succeeded, durationMs: event.durationMs };
      await recorder.record({ id: newId(), at: clock.now(), ...originOf(event), type: "result", ...result });
    }
  }
}

function outdatedBy(event: AgentEvent, notes: ReturnType<typeof dialogNotes>): DialogNote[] {
  // Subagents in the background outlive a turn, and work on while another's dialog is open.
  const own = notes.all().filter(({ subagent }) => subagent === event.subagent?.id);
  const reported = own.filter(({ state }) => state === "reported");
  switch (event.type) {
    case "before-tool":
      // An approval is for one call, and this is another like it.
      return [...reported, ...notes.about(event).filter(({ state }) => state === "approved")];
    case "after-tool":
      // This event may arrive late, when a later call like it has a note too.
      return [...reported, ...notes.about(event).slice(0, 1)];
    case "turn-start":
    case "turn-end":
    case "turn-failure":
    case "subagent-stop":
      return own;
    case "session-end":
      return notes.all();
    default:
      return [];
  }
}

/** Tells the owner of a prompt that the phone cannot answer, with its subject where that is known. */
export async function reportWait(event: EventOf<"waiting">, surroundings: Surroundings): Promise<void> {
  const notes = dialogNotes(surroundings.home, event.session);
  const left = notes.all().flatMap((note) => (note.state === "left" && notes.take(note.id) ? note.what : []));
  // Some prompts fire no hook of their own.
  const known =
    left.length > 0
      ? left
      : openCalls(event.transcript).map(({ name, input }) => describeUse(name, input?.command, surroundings));
  const subjects = known.length > 0 ? `: ${[...new Set(known)].join(", ")}` : "";
  await notify(event, "waiting", event.message + subjects, surroundings);
  notes.markReported(event);
}

/** A shell call goes by its command, masked, unless `relay` keeps what a session does on its machine. */
export function describeUse(tool: string, command: unknown, { home, mask }: Surroundings): string {
  if (typeof command !== "string" || !relaysTurns(home)) return `the use of ${tool}`;
  return cutShort(mask.forCard(command)(command), COMMAND_LENGTH);
}

const input = z.optional(z.record(z.string(), z.unknown()));
const toolUse = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input });
const toolResult = z.object({ type: z.literal("tool_result"), tool_use_id: z.string() });

/** The calls that have no result yet. Only a transcript of Anthropic's messages tells, as Claude Code and Droid keep. */
function openCalls(transcript: string | undefined) {
  const entries = attempt(() => transcriptTail(transcript)) ?? [];
  const blocks = entries.flatMap((entry) => listAt(entry, ["message", "content"]));
  const ended = new Set(blocks.map((block) => toolResult.safeParse(block).data?.tool_use_id));
  const calls = blocks.flatMap((block) => toolUse.safeParse(block).data ?? []);
  return calls.filter(({ id }) => !ended.has(id));
}
