import * as z from "zod/mini";
import { auditEvent, id, OUTCOMES, origin, risk, step, subject } from "./events.ts";

/** Room for a command of the largest size, its parts, and JSON's escapes. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** A waiting hook hears from the service this often, so that proxies keep the connection and a dead one shows. */
export const HEARTBEAT_MS = 10_000;

/** One thing in a command that needs a person. */
const part = z.object({
  text: z.string(),
  rule: z.string(),
  risk,
  reason: z.string(),
  grantable: z.optional(z.object({ words: z.array(z.string()), pattern: z.string() })),
});

/** All text in it is masked. Sending the same id and digest again rejoins the request. */
export const askRequest = z.object({
  id,
  /** A keyed digest of the raw command, folder and session. */
  digest: z.string().check(z.minLength(1), z.maxLength(128)),
  ...origin.shape,
  call: z.optional(z.string()),
  tool: z.string(),
  command: z.string(),
  cwd: z.string(),
  /** The agent's own words. */
  description: z.optional(z.string()),
  /** The riskiest comes first. */
  parts: z.tuple([part], part),
  /** What running it would do. */
  previews: z.array(z.string()),
  subjects: z.array(subject),
  steps: z.array(step),
  waitMs: z.number().check(z.positive(), z.lte(7 * 24 * 3600 * 1000)),
  /** The agent can show a prompt of its own, should the owner be at the desk. */
  canPrompt: z.boolean(),
});

/** One line of the answer to `POST /v1/requests`. `pending` repeats until any other state ends the stream. */
export const askReply = z.object({
  state: z.enum(["pending", "at-desk", ...OUTCOMES]),
  by: z.optional(z.string()),
  note: z.optional(z.string()),
});

export const cancellation = z.object({ why: z.enum(["agent-gone", "answered-at-desk"]) });

export const sessionNotice = z.object({
  ...origin.shape,
  kind: z.enum(["waiting", "settings-change"]),
  message: z.string(),
});

/** Only the service itself can record that a person decided. */
export const spooledEvent = auditEvent.check(
  z.refine((event) => event.type !== "decision" || !["approved", "denied"].includes(event.outcome)),
);

export const refusals = z.array(z.object({ command: z.string(), note: z.optional(z.string()) }));

export const serviceStatus = z.object({
  ok: z.boolean(),
  startedAt: z.number(),
  pending: z.number(),
  paused: z.boolean(),
  /** Faults that the owner should mend, each with its fix. */
  problems: z.array(z.string()),
  telegram: z.object({
    state: z.enum(["off", "starting", "ok", "down", "bad-token", "conflict", "cannot-send"]),
    lastPollAt: z.optional(z.number()),
    /** Messages that wait for their turn. */
    queued: z.number(),
    /** Until when Telegram told us to hold back. */
    limitedUntil: z.optional(z.number()),
  }),
});

export type AskRequest = z.output<typeof askRequest>;
export type AskPart = z.output<typeof part>;
export type AskReply = z.output<typeof askReply>;
export type Cancellation = z.output<typeof cancellation>;
export type SessionNotice = z.output<typeof sessionNotice>;
export type Refusals = z.output<typeof refusals>;
export type ServiceStatus = z.output<typeof serviceStatus>;
