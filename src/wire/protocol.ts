import * as z from "zod/mini";
import { auditEvent, id, origin } from "./events.ts";
import { sessionEvent, sessionSummary } from "./sessions.ts";

/** Hook and service are upgraded together. Raise this when either would misread the other. */
export const PROTOCOL = 3;
export const PROTOCOL_HEADER = "tapgate-protocol";
/** Room for a command of the largest size, its parts, and JSON's escapes. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** A waiting hook hears from the service this often, so that proxies keep the connection and a dead one shows. */
export const HEARTBEAT_MS = 10_000;

export const cancellation = z.object({ why: z.enum(["agent-gone", "answered-at-desk"]) });

export const sessionNotice = z.object({
  ...origin.shape,
  kind: z.enum(["waiting", "settings-change"]),
  message: z.string(),
});

/** A hook's name, source, event, milliseconds, and whether it failed. */
const hookTiming = z.tuple([z.string(), z.string(), z.string(), z.number(), z.boolean()]);

/** What the service acts on, and the record does not keep. */
export const news = z.discriminatedUnion("type", [
  sessionEvent,
  /** Only a hook runs the plugins, so it says how their start went. */
  z.object({ type: z.literal("plugin-start"), id, fault: z.optional(z.string()) }),
]);

/** One line of the spool. */
export const spoolEntry = z.union([
  // Only the service itself can record that a person decided.
  auditEvent.check(z.refine((event) => event.type !== "decision" || !["approved", "denied"].includes(event.outcome))),
  z.object({ type: z.literal("timings"), id, runs: z.array(hookTiming) }),
  news,
]);

/** One line of `tapgate hooks stats`. Times are in milliseconds. */
export const hookTotals = z.object({
  name: z.string(),
  source: z.string(),
  event: z.string(),
  executions: z.number(),
  failures: z.number(),
  totalExecutionTime: z.number(),
  averageTime: z.number(),
  longestTime: z.number(),
});

export const refusals = z.array(z.object({ command: z.string(), note: z.optional(z.string()) }));

/** A grant as the command line lists it. */
export const listedGrant = z.object({
  id: z.string(),
  /** What its card said. */
  allows: z.string(),
  machine: z.string(),
  project: z.string(),
  session: z.optional(z.string()),
  createdAt: z.number(),
  uses: z.number(),
});

export const serviceStatus = z.object({
  ok: z.boolean(),
  startedAt: z.number(),
  pending: z.number(),
  paused: z.boolean(),
  /** When messages come without a sound, in a sentence. */
  quiet: z.optional(z.string()),
  /** Faults that the owner should mend, each with its fix. */
  problems: z.array(z.string()),
  /** The first version gives none. */
  version: z.optional(z.string()),
  /** What works but is out of date, each with its fix. */
  warnings: z.optional(z.array(z.string())),
  /** The size of the home's `exports/`. */
  exportedBytes: z.optional(z.number()),
  /** Those that need the owner first. */
  sessions: z.optional(z.array(sessionSummary)),
  telegram: z.object({
    state: z.enum(["off", "starting", "ok", "down", "bad-token", "conflict", "cannot-send"]),
    lastPollAt: z.optional(z.number()),
    /** Messages that wait for their turn. */
    queued: z.number(),
    /** Until when Telegram told us to hold back. */
    limitedUntil: z.optional(z.number()),
  }),
});

export type Cancellation = z.output<typeof cancellation>;
export type SessionNotice = z.output<typeof sessionNotice>;
export type ListedGrant = z.output<typeof listedGrant>;
export type News = z.output<typeof news>;
export type SpoolEntry = z.output<typeof spoolEntry>;
export type HookTiming = z.output<typeof hookTiming>;
export type HookTotals = z.output<typeof hookTotals>;
export type Refusals = z.output<typeof refusals>;
export type ServiceStatus = z.output<typeof serviceStatus>;
