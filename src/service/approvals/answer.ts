import * as z from "zod/mini";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import type { ApprovalRequest } from "./request.ts";

const MAX_TEXT_LENGTH = 4096;

const words = z.string().check(z.maxLength(MAX_TEXT_LENGTH));
const place = z.int().check(z.gte(0));
/** All the ticks at once, in place of those that are stored. */
const options = z.optional(z.array(place));

/** What a person can say to a pending request. An answer to a question names it, or else is for the first. */
export const answerSchema = z.discriminatedUnion("choice", [
  /** `session` and `always` approve, and also store what the card offers. `exact` narrows that to the command. */
  z.object({ choice: z.enum(["approve", "session", "always", "exact"]) }),
  z.object({ choice: z.literal("deny"), note: z.optional(words) }),
  z.object({ choice: z.literal("option"), question: place, option: place }),
  /** Ends a question with the options that are ticked, or skips an optional one. */
  z.object({ choice: z.literal("next"), question: place, options }),
  /** Answers a question in one's own words, and denies anything else with them. */
  z.object({ choice: z.literal("text"), question: z.optional(place), text: words, options }),
]);

export type Answer = z.output<typeof answerSchema>;

export type AnswerResult =
  /** `message` says what came of it, once the agent has had a moment to hear. */
  | { accepted: true; request: ApprovalRequest; message: Promise<string> }
  /** `why` is a sentence for the person who answered. */
  | { accepted: false; why: string };

/** What a channel may do with requests. */
export interface Inbox {
  /** Oldest first. */
  pending(): ApprovalRequest[];
  find(id: string): Promise<ApprovalRequest | undefined>;
  grantStands(request: ApprovalRequest): boolean;
  answer(id: string, answer: Answer & { by: string }): Promise<AnswerResult>;
}

/** People paste tokens into their reasons, and these words are stored, shown and recorded. */
export function masked(answer: Answer): Answer {
  if (answer.choice === "text") return { ...answer, text: maskWithoutValues(answer.text.trim()) };
  if (answer.choice === "deny") return { ...answer, note: maskWithoutValues(answer.note?.trim() ?? "") || undefined };
  return answer;
}
