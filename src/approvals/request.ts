import * as z from "zod/mini";
import { OUTCOMES } from "../wire/events.ts";
import { askRequest } from "../wire/protocol.ts";

const settlement = z.object({
  outcome: z.enum(OUTCOMES),
  at: z.number(),
  /** The person or grant that decided. */
  by: z.optional(z.string()),
  note: z.optional(z.string()),
  /** The grants that this answer made. */
  granted: z.optional(z.object({ scope: z.enum(["session", "always"]), ids: z.array(z.string()) })),
});

export const approvalRequest = z.object({
  ...askRequest.shape,
  machine: z.string(),
  createdAt: z.number(),
  expiresAt: z.number(),
  /** Later than `createdAt` where the agent's own prompt gets the first chance. */
  showAt: z.number(),
  reminded: z.boolean(),
  /** What each channel needs to find its message again, by the channel's name. */
  receipts: z.record(z.string(), z.unknown()),
  /** Absent while it is pending. */
  settlement: z.optional(settlement),
  /** Who approved it after it had expired. */
  lateApprovalBy: z.optional(z.string()),
});

export type Settlement = z.output<typeof settlement>;
export type ApprovalRequest = z.output<typeof approvalRequest>;

/** A person's answer. `session` and `always` approve and also store a grant. */
export interface Reply {
  choice: "approve" | "deny" | "session" | "always";
  by: string;
  note?: string;
}

/** Where it is not accepted, `why` is a sentence for the person who answered. */
export type ReplyResult = { accepted: true; request: ApprovalRequest } | { accepted: false; why: string };

/** What a channel may do with requests. */
export interface Inbox {
  /** Oldest first. */
  pending(): ApprovalRequest[];
  answer(id: string, reply: Reply): Promise<ReplyResult>;
}
