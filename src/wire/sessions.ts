import * as z from "zod/mini";
import { changed, id, origin } from "./events.ts";

/** What a hook learnt of its session. All text in it is masked and bounded. It can arrive late, and twice. */
export const sessionEvent = z.object({
  type: z.literal("session"),
  id,
  ...origin.shape,
  /** When it happened, by its own machine's clock. */
  at: z.number(),
  /**
   * `prompted`: a turn began. `moved-on`: its own dialog was answered. `finished` and `failed`: the turn ended.
   * `waits-for-tasks`: background work will resume it.
   */
  event: z.enum(["started", "prompted", "moved-on", "waits-for-tasks", "finished", "failed", "ended"]),
  /** A person typed the prompt at the agent's terminal. */
  typed: z.optional(z.boolean()),
  /** The stop that this prompt lifted. */
  lifted: z.optional(id),
  /** No terminal is attached, as under `claude -p`. */
  headless: z.optional(z.boolean()),
  /** `relay` on that machine leaves out `turns`, so the event has no text and brings no notice. */
  muted: z.optional(z.boolean()),
  /** The session's own name, where it has one. */
  name: z.optional(z.string()),
  /** The prompt's start, the agent's last message, or the cause of the failure. */
  text: z.optional(z.string()),
  changed: z.optional(changed),
  /** The turn met a usage limit: whether the agent goes on by itself once that resets. */
  resumesAtReset: z.optional(z.boolean()),
  /** The session ended because its conversation was cleared. */
  cleared: z.optional(z.boolean()),
});

/** Each stop has an id, so that a prompt typed at the terminal lifts that stop and no later one. */
export const stops = z.object({
  /** Holds for every session that `sessions` does not name. */
  all: z.optional(id),
  /** Null exempts a session from `all`. */
  sessions: z.record(z.string(), z.nullable(id)),
  /** When each exemption began, by the clock of the session's machine. It lapses with the session's next end. */
  exemptSince: z.optional(z.record(z.string(), z.number())),
});

/** What became of a message to a session. */
export const delivery = z.enum([
  /** The session's hook saw it enter the conversation. */
  "delivered",
  /** It lies in the inbox of a busy agent, which looks there between tool calls. */
  "queued",
  /** It was sent, and an idle agent did not take it up. */
  "unknown",
  // With the rest, nothing was sent.
  "ended",
  "cleared",
  /** A stop holds that these words do not lift. */
  "stopped",
  /** The agent's settings refuse messages, or hold each for someone at the terminal. */
  "refused",
  /** Not every agent has one. */
  "no-inbox",
  /** `relay` on that machine leaves out `replies`. */
  "switched-off",
  /** Its machine's courier did not fetch it. */
  "unreachable",
]);

/** One line of a list of sessions. */
export const sessionSummary = z.object({
  key: z.string(),
  machine: z.string(),
  ...z.omit(origin, { subagent: true }).shape,
  task: z.optional(z.string()),
  state: z.enum(["waiting", "failed", "finished", "stopped", "working", "idle", "gone"]),
  changedAt: z.number(),
  changed: z.optional(changed),
});

export type SessionSummary = z.output<typeof sessionSummary>;
export type SessionState = SessionSummary["state"];
export type SessionEvent = z.output<typeof sessionEvent>;
export type Stops = z.output<typeof stops>;
export type Delivery = z.output<typeof delivery>;
