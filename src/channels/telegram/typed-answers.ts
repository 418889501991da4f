import type { Message } from "grammy/types";
import type { Answer } from "../../service/approvals/answer.ts";
import type { ApprovalRequest } from "../../service/approvals/request.ts";
import { sessionKey } from "../../service/sessions/session.ts";
import { type Posted, postedFor } from "./cards.ts";
import type { Conversation } from "./conversation.ts";

const YES = /^(?:(?:yes|y|ok|okay|\/?approve)[.!]?|👍\p{Emoji_Modifier}?\uFE0F?)$/iu;
const NO = /^(?:no|n|\/?deny|👎\p{Emoji_Modifier}?)(?:[\s,.:;!–—-]+(.*))?$/isu;
/** Nobody reads a new question and types its answer in less. */
const READING_SECONDS = 3;

/** Only a plain yes approves: "yes, but use pnpm" does not agree to the command on the card. */
export function readAnswer(text: string): Answer | undefined {
  if (YES.test(text)) return { choice: "approve" };
  const refusal = NO.exec(text);
  return refusal ? { choice: "deny", note: refusal[1] || undefined } : undefined;
}

/** What words mean as a reply to this request. To a question or a plan, a "no" is the start of a sentence. */
export function readReply({ kind }: ApprovalRequest, text: string, question?: number): Answer | undefined {
  const answer = readAnswer(text);
  if (kind !== "question" && kind !== "plan") return answer;
  if (/^\/stop\b/i.test(text)) return undefined;
  const isDenial = answer?.choice === "deny" && text.startsWith("/");
  const isApproval = answer?.choice === "approve" && kind === "plan";
  return isDenial || isApproval ? answer : { choice: "text", question, text };
}

/** The question that a reply's writer can have read. Telegram hands us the card as it stood when the reply was sent. */
export function questionShown({ date, reply_to_message: card }: Message): number {
  const shown = Number(/^❓ (\d+)\//mu.exec(card?.text ?? "")?.[1] ?? 1) - 1;
  const wasJustEdited = card?.edit_date !== undefined && date - card.edit_date < READING_SECONDS;
  return wasJustEdited ? Math.max(0, shown - 1) : shown;
}

type Addressee = { found: true; request: ApprovalRequest } | { found: false; why: string };

/** The request that a yes or no is for where it replies to nothing. */
export function onlyRequest(message: Message, { approvals, cards, memory }: Conversation): Addressee {
  const none = (why: string): Addressee => ({ found: false, why });
  const pending = approvals.pending();
  const [only, ...others] = pending;
  if (!only) return none("No request is pending, so nothing changed.");
  if (others.length > 0) {
    return none(
      `${pending.length} requests are pending, so that settles none. Reply to the card you mean, or use its buttons.`,
    );
  }
  if (only.kind === "question") return none("A question is pending. Reply to its card, or use its buttons.");
  // Messages can reach us a day late, when the card that was meant has closed and left another alone.
  const closedSince = cards.lastClosedAt >= (message.date + 1) * 1000;
  const card = postedFor(only).findLast((each) => each.kind !== "page" && isBefore(each, message));
  if (!card || closedSince) return none(inDoubt("request"));
  if (memory.hasQuestionAfter(card.chatId, card.messageId)) return none(inDoubt("question"));
  // An agent's last message often ends in a question.
  const since = memory
    .notices()
    .filter(({ chatId, messageId }) => chatId === card.chatId && messageId > card.messageId);
  if (since.some((notice) => sessionKey(notice) !== sessionKey(only))) return none(inDoubt("session"));
  return { found: true, request: only };
}

function inDoubt(other: string): string {
  return `That may have been meant for another ${other}, so nothing changed. Reply to the card, or use its buttons.`;
}

function isBefore(card: Posted, message: Message): boolean {
  if (card.chatId !== message.chat.id) return false;
  return card.date === message.date ? card.messageId < message.message_id : card.date < message.date;
}
