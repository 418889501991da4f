import * as z from "zod/mini";

/** How a request to a person ends. */
export const ENDINGS = ["approved", "denied", "expired", "cancelled", "unreachable"] as const;
/** How a request can end. `allowed` and `blocked` are a rule's or a grant's doing, with nobody asked. */
export const SETTLEMENTS = ["allowed", "blocked", ...ENDINGS] as const;
/** A call that was `left` to the agent's own permissions got no opinion from tapgate. */
export const OUTCOMES = [...SETTLEMENTS, "left"] as const;

export const id = z.string().check(z.regex(/^[\w-]{1,40}$/));
export const risk = z.enum(["low", "medium", "high"]);
export const subject = z.object({ kind: z.enum(["host", "package", "remote", "branch"]), value: z.string() });

export const capability = z.object({ id: z.string(), label: z.string() });

export const step = z.object({
  at: z.number(),
  kind: z.enum(["decision", "api-call", "extraction", "output", "error"]),
  name: z.string(),
  durationMs: z.number(),
  ok: z.boolean(),
  /** The result, in a few words. */
  detail: z.optional(z.string()),
});

/** What a turn changed, or a commit or push would. `id` finds it again on its machine, and is empty where that is not known. */
export const changed = z.object({
  id: z.string(),
  /** The total, and lines for the first few files. Empty where only git's refs or index changed. */
  files: z.array(z.string()),
});

/** Where an event or request comes from. The service adds the machine, which it knows from the caller's token. */
export const origin = z.object({
  /** The agent's name, such as `claude`. */
  agent: z.string(),
  session: z.string(),
  subagent: z.optional(z.string()),
  project: z.string(),
  branch: z.optional(z.string()),
});

/** `at` is in milliseconds since the epoch. An id that is already on record is not recorded again. */
const stamped = { id, at: z.number().check(z.gte(0), z.lte(8.64e15)) };

/** Its id is also the id of the request and of its trail. */
export const decisionEvent = z.object({
  ...stamped,
  ...origin.shape,
  type: z.literal("decision"),
  /** Ties it to the later `result` in the same session: the latest decision with this call is the one that ran. */
  call: z.optional(z.string()),
  /** What `tapgate undo` takes on the call's machine. It exists only if the call was let through. */
  checkpoint: z.optional(id),
  /** Absent for a shell command. */
  kind: z.optional(z.enum(["edit", "tool", "question", "plan"])),
  tool: z.string(),
  /** The command, or what another kind of request was about. */
  command: z.string(),
  cwd: z.string(),
  outcome: z.enum(OUTCOMES),
  rule: z.string(),
  risk,
  reason: z.string(),
  /** The part that needed a person, in the form a grant would take, where there is one. */
  pattern: z.optional(z.string()),
  /** No grant of that pattern may last beyond a session, whatever its risk. */
  guarded: z.optional(z.boolean()),
  /** The one capability that would have covered it for good. */
  capability: z.optional(capability),
  /** Where a grant for it would be kept, if a person was asked. */
  repository: z.optional(z.object({ root: z.string() })),
  /** The person or grant that decided, where it was not `rule`. */
  by: z.optional(z.string()),
  /** The owner's reason, their answers to a question, or why nobody answered. */
  note: z.optional(z.string()),
  /** How long the agent waited for a person. */
  waitedMs: z.optional(z.number()),
  subjects: z.array(subject),
  steps: z.array(step),
});

export const auditEvent = z.discriminatedUnion("type", [
  decisionEvent,
  z.object({
    ...stamped,
    ...origin.shape,
    type: z.literal("result"),
    call: z.string(),
    /** Absent where the agent says only that the call ran. */
    ok: z.optional(z.boolean()),
    durationMs: z.optional(z.number()),
  }),
  z.object({
    ...stamped,
    ...origin.shape,
    type: z.enum(["session-start", "session-end", "subagent-start", "subagent-stop"]),
  }),
  /** A step of a request's trail that is known before or after its decision. */
  z.object({ ...stamped, type: z.literal("step"), request: id, step }),
  z.object({
    ...stamped,
    type: z.literal("telegram-call"),
    method: z.string(),
    /** Telegram's code, or 0 where it did not answer. */
    status: z.number(),
    durationMs: z.number(),
    retryAfter: z.optional(z.number()),
  }),
  /** Anything else that the owner may want to look up: a pause, a revoked grant, a full spool. */
  z.object({ ...stamped, type: z.literal("notice"), message: z.string() }),
]);

export type DecisionOutcome = (typeof OUTCOMES)[number];
export type Changed = z.output<typeof changed>;
export type TrailStep = z.output<typeof step>;
export type Origin = z.output<typeof origin>;
export type DecisionEvent = z.output<typeof decisionEvent>;
export type AuditEvent = z.output<typeof auditEvent>;
