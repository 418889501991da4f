import type { SessionFacts, SessionStep } from "../agents/agent.ts";
import { relaysTurns } from "../base/config/config.ts";
import type { Home } from "../base/config/home.ts";
import type { Mask } from "../policy/secrets/mask.ts";
import { stopOn } from "../wire/courier/stops.ts";
import { isLive, type SessionNote } from "../wire/session-folder.ts";
import type { SessionEvent } from "../wire/sessions.ts";
import type { Surroundings } from "./gate/surroundings.ts";

const SHORT_LENGTH = 500;
const MESSAGE_LENGTH = 12_000;
/** Masking must see a secret whole, so it comes before any cut but this one. */
const MASKED_LENGTH = 256 * 1024;

const CUT_SHORT = "It exited before it had finished its turn.";

type Report = Pick<SessionEvent, "event" | "text" | "typed" | "lifted" | "cleared" | "resumesAtReset" | "changed">;

/** What an event means: the session's new state, and what the service is told. */
export async function changeBy(
  event: SessionStep,
  { typed, headless, lastMessage, resumesAtReset }: SessionFacts,
  before: SessionNote | undefined,
  home: Home,
): Promise<{ state: SessionNote["state"]; report?: Report }> {
  switch (event.type) {
    case "session-start":
      // Compacting a conversation starts it again, perhaps in the middle of a turn.
      if (before && (await isLive(before))) return { state: before.state };
      return { state: "idle", report: { event: "started" } };
    case "turn-start": {
      const lifted = typed ? await stopOn(home, event.session) : undefined;
      return { state: "working", report: { event: "prompted", typed, lifted, text: event.prompt } };
    }
    case "turn-end": {
      const text = event.message ?? lastMessage;
      return { state: "idle", report: { event: event.waitsForTasks ? "waits-for-tasks" : "finished", text } };
    }
    case "turn-failure":
      return { state: "idle", report: { event: "failed", text: event.cause, resumesAtReset } };
    case "session-end": {
      // This is the only sign of a failure that Codex and Gemini give.
      const cutShort = headless && before?.state === "working" && !(await stopOn(home, event.session));
      if (cutShort) return { state: "ended", report: { event: "failed", text: lastMessage ?? CUT_SHORT } };
      return { state: event.cleared ? "cleared" : "ended", report: { event: "ended", cleared: event.cleared } };
    }
  }
}

/** A report as it may leave the hook: its words masked and bounded, or left out where `relay` says so. */
export function relayed(
  { text, changed, ...report }: Report,
  { name, headless }: Omit<SessionFacts, "typed">,
  { home, mask }: Surroundings,
) {
  if (!relaysTurns(home)) return { ...report, headless, muted: true };
  const length = report.event === "prompted" ? SHORT_LENGTH : MESSAGE_LENGTH;
  return { ...report, headless, changed, text: excerpt(text, length, mask), name: excerpt(name, SHORT_LENGTH, mask) };
}

/** A long text keeps its start and its end, where an agent's question usually is. */
function excerpt(text: string | undefined, length: number, mask: Mask): string | undefined {
  if (!text) return undefined;
  const masked = mask.text(text.slice(0, MASKED_LENGTH));
  if (text.length > MASKED_LENGTH) return `${masked.slice(0, length)}…`;
  return masked.length > length ? `${masked.slice(0, length / 2)}…${masked.slice(-length / 2)}` : masked;
}
