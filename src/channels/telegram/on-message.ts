import { setTimeout as sleep } from "node:timers/promises";
import type { Message, User, UserFromGetMe } from "grammy/types";
import { RateLimit } from "../../base/rate-limit.ts";
import type { Answer } from "../../service/approvals/answer.ts";
import type { Speaker } from "../../service/commands/command.ts";
import { readStop } from "../../service/sessions/stop-words.ts";
import { textView } from "../../service/view/blocks.ts";
import { isPosted } from "./cards.ts";
import { findCommand, STRANGERS_GREETING, withoutAddressee } from "./command-menu.ts";
import { beside, type Conversation, nameOf, replyTo, sendReply } from "./conversation.ts";
import { quotingAnswer, tellSession } from "./tell-session.ts";
import { onlyRequest, questionShown, readAnswer, readReply } from "./typed-answers.ts";

const RECEIPT_WAIT_MS = 500;
/** As a reply to a session's notice, any other bare word is for the agent. */
const SESSION_COMMANDS = ["stop", "resume", "undo", "diff"];

const NOT_A_CARD = "That is not a card that still waits for an answer, so nothing changed.";
const NOT_AN_ANSWER = 'Nothing changed. Only a plain "yes" approves. To deny it and say why, start with "no".';
const NOT_UNDERSTOOD =
  'Nothing changed. To talk to an agent, reply to its message under "sessions". To answer a card, send a plain "yes" or "no". "help" lists the rest.';

type TextMessage = Message & { text: string; from: User };

/** Anyone can write to a bot, and must not use up its rate. */
const greetings = new RateLimit(3, 60_000);

export async function onMessage(conversation: Conversation, message: TextMessage, me: UserFromGetMe): Promise<void> {
  const { isApprover, report } = conversation;
  const text = withoutAddressee(message.text.trim(), me.username);
  const isPrivate = message.chat.type === "private";
  // Forwarded words are somebody else's, and all who write in a group's or channel's name share one id.
  if (text === undefined || message.forward_origin || message.sender_chat) return;
  if (!isApprover(message.from)) {
    const greets = isPrivate && /^\/start\b/.test(text) && greetings.admit("strangers");
    if (greets) sendReply(conversation, STRANGERS_GREETING, { chatId: message.chat.id }).catch(report);
    return;
  }
  if (isForUs(conversation, message, me)) await onOwnersWords(conversation, message, text, repliedToBy(message));
}

/** People talk to each other in a group, and a bot that is an admin hears it all. */
export function isForUs({ chat, isApprover }: Conversation, message: Message, me: UserFromGetMe): boolean {
  if (!isApprover(message.from) || message.sender_chat) return false;
  const isAddressed = repliedToBy(message)?.from?.id === me.id || message.text?.startsWith("/") === true;
  return message.chat.type === "private" || (message.chat.id === chat.id && isAddressed);
}

/** The reply to a message can overtake Telegram's word that the message was sent. */
export async function afterReceipts({ chat }: Conversation): Promise<void> {
  await Promise.race([chat.inFlight, sleep(RECEIPT_WAIT_MS)]).then(() => sleep(0));
}

/** In a forum, every message replies to the start of its topic, which does not count. */
export function repliedToBy({ reply_to_message: other }: Message): Message | undefined {
  return other?.forum_topic_created ? undefined : other;
}

async function onOwnersWords(conversation: Conversation, message: TextMessage, text: string, repliedTo?: Message) {
  const { memory, approvals, commands } = conversation;
  const by = nameOf(message.from);
  const say = (words: string) => replyTo(conversation, message, textView(words));
  const give = async (id: string, answer: Answer) => {
    const result = await approvals.answer(id, { ...answer, by });
    if (!result.accepted) say(result.why);
  };

  const hasDigest = conversation.welcomeBack?.();
  const answer = readAnswer(text);
  if (answer || repliedTo) await afterReceipts(conversation);

  const request = repliedTo && approvals.pending().find((each) => isPosted(each, repliedTo));
  const stop = readStop(text);
  const reply = request && !stop && readReply(request, text, questionShown(message));
  if (request && reply) return give(request.id, quotingAnswer(request, reply, message));

  const called = findCommand(commands, stop ? "stop" : text);
  const noticed = repliedTo && memory.subjectOf(repliedTo, "notice");
  const isCommand = called && (!noticed || text.startsWith("/") || SESSION_COMMANDS.includes(called.command.name));
  const carded = repliedTo && memory.subjectOf(repliedTo, "request");
  const isForAll = stop?.isForAll || (repliedTo ? memory.isAboutAll(repliedTo) : !message.external_reply);
  const session = isForAll ? undefined : (request ?? noticed ?? carded ?? "unknown");
  if (isCommand) return runCommand(conversation, message, called, session, say);
  if (noticed) return replyTo(conversation, message, tellSession(conversation, noticed, message, text));
  if (request) return say(NOT_AN_ANSWER);
  if (!answer && hasDigest && !repliedTo) return;
  if (!answer) return say(carded ? NOT_A_CARD : NOT_UNDERSTOOD);
  if (repliedTo || message.external_reply) return say(NOT_A_CARD);

  const only = onlyRequest(message, conversation);
  return only.found ? give(only.request.id, readReply(only.request, text) ?? answer) : say(only.why);
}

function runCommand(
  conversation: Conversation,
  message: TextMessage,
  { command, argument }: NonNullable<ReturnType<typeof findCommand>>,
  session: Speaker["session"],
  say: (words: string) => void,
): void {
  const inTopic = { ...beside(message), replyTo: message.is_topic_message ? message.message_id : undefined };
  const inPrivate = command.secret && message.chat.type !== "private";
  const reply = command.run(argument, { by: nameOf(message.from), session });
  sendReply(conversation, reply, inPrivate ? { chatId: message.from.id, urgent: true } : inTopic).catch((error) => {
    if (inPrivate) say("That answer is for you alone. Start a private chat with me, and ask there.");
    else conversation.report(error);
  });
}
