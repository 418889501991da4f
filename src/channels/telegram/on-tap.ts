import type { CallbackQuery, Message } from "grammy/types";
import { messageOf } from "../../base/errors.ts";
import { type AnswerResult, answerSchema } from "../../service/approvals/answer.ts";
import { endedPress, pressEnded } from "../../service/approvals/ended-card.ts";
import { isPending, takesLateApproval } from "../../service/approvals/request.ts";
import type { View } from "../../service/view/blocks.ts";
import { proseLine } from "../../service/view/wording.ts";
import { findCommand } from "./command-menu.ts";
import { beside, type Conversation, nameOf, sendReply } from "./conversation.ts";
import { draw } from "./draw.ts";

const TOAST_LENGTH = 200;

/** A tap's data can be forged, so only its sender is trusted, and what we have stored. */
export async function onTap(conversation: Conversation, query: CallbackQuery): Promise<void> {
  const { toast } = conversation.isApprover(query.from)
    ? await act(conversation, query).catch((error: unknown) => ({ toast: messageOf(error) }))
    : { toast: "Only an approver can answer." };
  // Telegram refuses a late toast, which changes nothing.
  Promise.resolve(toast)
    .then((text) => conversation.api.answerCallbackQuery(query.id, { text: proseLine(text, TOAST_LENGTH) }))
    .catch(() => {});
}

async function act(conversation: Conversation, { from, data = "", message }: CallbackQuery): Promise<CardTap> {
  const { chat, cards, commands, actions, report } = conversation;
  const fields = data.split(":");
  const [action = "", subject = ""] = fields;
  const by = nameOf(from);
  const here = message ? beside(message) : { urgent: true };

  if (isOpenCard(message, subject)) await cards.adopt(subject, message).catch(report);
  const onCard = await tapCardButton(conversation, fields, by);
  if (onCard) return onCard;

  const called = action === "run" ? findCommand(commands, subject) : undefined;
  if (called && !called.command.secret) {
    sendReply(conversation, called.command.run(called.argument, { by }), here).catch(report);
    return { toast: "Here it is." };
  }

  const result = Object.hasOwn(actions, action) ? await actions[action]?.(subject, by) : undefined;
  if (!result) return { toast: "That button no longer does anything." };
  const { toast, replace, send } = result;
  const edit = (view: View) => message && chat.edit(message.chat.id, message.message_id, () => draw(view), here);
  if (replace) Promise.resolve(replace).then(edit).catch(report);
  if (send) sendReply(conversation, send, here).catch(report);
  return { toast };
}

/** By the buttons that Telegram says it has, which unlike a tap's data cannot be forged. */
function isOpenCard(message: CallbackQuery["message"], id: string): message is Message {
  const buttons = message && "reply_markup" in message ? message.reply_markup?.inline_keyboard.flat() : undefined;
  return buttons?.some((button) => "callback_data" in button && button.callback_data === `deny:${id}`) ?? false;
}

/** The toast may be a promise, since that of an approval waits until the agent has heard the answer. */
type CardTap = { toast: Promise<string> | string };

/** Undefined where the button is not one of a request's. */
async function tapCardButton(
  { approvals, cards, supervisor }: Conversation,
  [choice, id = "", question, option]: string[],
  by: string,
): Promise<CardTap | undefined> {
  const toastOf = (result: AnswerResult) => ({ toast: result.accepted ? result.message : result.why });
  // Cards that an earlier version sent say "undo" for Revoke.
  const ended = endedPress.safeParse({ choice: choice === "undo" ? "revoke-grants" : choice }).data;
  if (ended) return toastOf(await pressEnded({ approvals, supervisor }, id, ended, by));
  if (choice === "show") {
    const request = await approvals.find(id);
    const waits = request && (isPending(request) || (takesLateApproval(request) && !request.lateApprovalBy));
    if (waits) cards.resend(request);
    return { toast: waits ? "Here is its card." : "That request is no longer pending." };
  }
  const answer = answerSchema.safeParse({ choice, question: Number(question), option: Number(option) }).data;
  return answer && toastOf(await approvals.answer(id, { ...answer, by }));
}
