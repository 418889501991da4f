import * as z from "zod/mini";
import { newId } from "../../base/ids.ts";
import { changed } from "../../wire/events.ts";
import type { SessionEvent } from "../../wire/sessions.ts";
import type { SessionRef } from "../approvals/channels.ts";

/** A headless run that ends well is worth a notice only where its owner may have walked away. */
const LONG_RUN_MS = 5 * 60_000;

export const sessionSchema = z.object({
  /** Short enough for a button, which the agent's own id may not be. */
  key: z.string(),
  machine: z.string(),
  session: z.string(),
  agent: z.string(),
  project: z.string(),
  branch: z.optional(z.string()),
  /** Its name, or until it has one, its first prompt. */
  task: z.optional(z.string()),
  headless: z.optional(z.boolean()),
  /** Its machine sends no notices of turns. */
  muted: z.optional(z.boolean()),
  /** `waiting`: at a prompt of its own that has no card. `background`: only its background tasks still run. */
  turn: z.enum(["idle", "working", "waiting", "background", "finished", "failed"]),
  /** `lost`: its agent vanished without a word. */
  gone: z.optional(z.enum(["ended", "cleared", "lost"])),
  /** These times are by the clock of the session's machine. */
  changedAt: z.number(),
  turnStartedAt: z.optional(z.number()),
  typedAt: z.optional(z.number()),
  ranMs: z.optional(z.number()),
  /** The agent's last message, or the cause of its failure. */
  lastText: z.optional(z.string()),
  /** By the turn that has ended. */
  changed: z.optional(changed),
  /** Present where that cause is a usage limit. */
  resumesAtReset: z.optional(z.boolean()),
  /** The owner has yet to hear how its turn ended, or that it waits. */
  untold: z.optional(z.boolean()),
});

export type Session = z.output<typeof sessionSchema>;

export const sessionKey = ({ machine, session }: SessionRef) => `${machine}/${session}`;

export function isMidTurn({ turn }: Session): boolean {
  return turn === "working" || turn === "waiting";
}

/** Its owner takes it to be working. */
export function hasWorkLeft(session: Session): boolean {
  return isMidTurn(session) || session.turn === "background";
}

export function afterEvent(before: Session | undefined, event: SessionEvent, machine: string): Session {
  const { session, agent, project, branch, at, text } = event;
  const known: Session = {
    ...(before ?? { key: newId(), turn: "idle" }),
    ...{ machine, session, agent, project, branch, changedAt: at, gone: undefined },
    task: event.name ?? before?.task,
    headless: event.headless ?? before?.headless,
    muted: event.muted,
    changed: event.event === "ended" ? before?.changed : event.changed,
  };
  const ranMs = known.turnStartedAt === undefined ? undefined : Math.max(0, at - known.turnStartedAt);

  switch (event.event) {
    case "started":
      // A headless run has its prompt from the start, and Droid never tells of it.
      return { ...known, turn: known.headless ? "working" : "idle", turnStartedAt: at, untold: false };
    case "prompted": {
      const goesOn = !event.typed && hasWorkLeft(known);
      const turnStartedAt = goesOn ? known.turnStartedAt : at;
      const typedAt = event.typed ? at : known.typedAt;
      return { ...known, turn: "working", task: known.task ?? text, turnStartedAt, typedAt, untold: false };
    }
    case "moved-on":
      // It says nothing of the session but this, and may arrive after the turn's end.
      return before?.turn === "waiting" ? { ...before, turn: "working", untold: false } : (before ?? known);
    case "waits-for-tasks":
      return { ...known, turn: "background", lastText: text, ranMs, untold: !known.headless };
    case "finished":
      return {
        ...known,
        turn: "finished",
        lastText: text,
        ranMs,
        untold: !known.headless || (ranMs ?? 0) >= LONG_RUN_MS,
      };
    case "failed":
      // The end of a headless session may report its failure once more.
      if (known.headless && known.turn === "failed") return known;
      return { ...known, turn: "failed", lastText: text, resumesAtReset: event.resumesAtReset, ranMs, untold: true };
    case "ended":
      // Whoever ends an interactive session is at its terminal.
      return { ...known, gone: event.cleared ? "cleared" : "ended", untold: known.untold && known.headless };
  }
}
