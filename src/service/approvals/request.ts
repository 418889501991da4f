import * as z from "zod/mini";
import { SETTLEMENTS } from "../../wire/events.ts";
import { questionAnswer, requestSchema } from "../../wire/request.ts";

const settlement = z.object({
  outcome: z.enum(SETTLEMENTS),
  at: z.number(),
  waitedMs: z.optional(z.number()),
  /** The person or grant that decided. */
  by: z.optional(z.string()),
  note: z.optional(z.string()),
  answers: z.optional(z.array(questionAnswer)),
  /** The agent is to keep its own rule for the session. */
  forSession: z.optional(z.boolean()),
  /** A stop of its session ended it. */
  stopped: z.optional(z.boolean()),
  /** The grants that this answer made, which leaves out those that stood already. */
  granted: z.optional(
    z.object({ scope: z.enum(["session", "always"]), ids: z.array(z.string()), narrowed: z.optional(z.boolean()) }),
  ),
});

export const approvalRequest = requestSchema({
  machine: z.string(),
  task: z.optional(z.string()),
  createdAt: z.number(),
  expiresAt: z.number(),
  /** Later than `createdAt` where the agent's own dialog gets the first chance. */
  showAt: z.number(),
  /** The hook was told to open the agent's own dialog for it. */
  atDesk: z.optional(z.boolean()),
  /** The places in `parts` of those that a grant already covers. */
  grantedParts: z.optional(z.array(z.number())),
  /** Its owner is away, so its card comes without a sound. */
  silent: z.optional(z.boolean()),
  reminded: z.boolean(),
  /** What each channel needs to find its message again, by the channel's name. */
  receipts: z.record(z.string(), z.unknown()),
  /** The answers to its first questions, and the options ticked so far for the next. */
  progress: z.optional(z.object({ answers: z.array(questionAnswer), ticked: z.array(z.number()) })),
  /** The owner's yes. It becomes the settlement when the hook confirms that it heard. */
  approval: z.optional(settlement),
  /** Set once, when the request ends. */
  settlement: z.optional(settlement),
  /** Who approved it after it had expired. */
  lateApprovalBy: z.optional(z.string()),
});

export type Settlement = z.output<typeof settlement>;
export type ApprovalRequest = z.output<typeof approvalRequest>;
export type QuestionRequest = Extract<ApprovalRequest, { kind: "question" }>;

/** A settlement, before it is given its time. */
export type Resolution = Omit<Settlement, "at" | "waitedMs">;

export const BY_STOP = { stopped: true, note: "the session was stopped" };

export const AUTO_MODE = "the agent's auto mode";

export function isRefusedByAgent({ refusal, settlement }: ApprovalRequest): boolean {
  return refusal !== undefined && settlement?.by === AUTO_MODE;
}

export const BY_ABSENCE = {
  outcome: "blocked",
  by: "absence",
  note: "The owner is away, and can approve it later. Do not repeat it; when you finish, say that it is left.",
} as const;

export function isBlockedInAbsence({ settlement }: ApprovalRequest): boolean {
  return settlement?.outcome === BY_ABSENCE.outcome && settlement.by === BY_ABSENCE.by;
}

/** Its card is sent although it has ended. */
export function endedUnasked(request: ApprovalRequest): boolean {
  return isRefusedByAgent(request) || isBlockedInAbsence(request);
}

export function takesLateApproval(request: ApprovalRequest): boolean {
  return endedUnasked(request) || (request.settlement?.outcome === "expired" && isPermission(request));
}

export function isPending({ approval, settlement }: ApprovalRequest): boolean {
  return !approval && !settlement;
}

/** Silence denies a permission. A question or a plan stays open at the agent's terminal. */
export function isPermission({ kind }: ApprovalRequest): boolean {
  return kind !== "question" && kind !== "plan";
}
