import { type Api, InputFile } from "grammy";
import type { Message, User } from "grammy/types";
import { messageOf, UserError } from "../../base/errors.ts";
import type { Approvals } from "../../service/approvals/approvals.ts";
import type { ButtonActions, Command, CommandReply } from "../../service/commands/command.ts";
import type { Supervisor } from "../../service/sessions/supervisor.ts";
import { textView } from "../../service/view/blocks.ts";
import type { Cards } from "./cards.ts";
import type { Chat, Sending } from "./chat.ts";
import type { Download } from "./download.ts";
import { draw } from "./draw.ts";
import type { Memory } from "./memory.ts";

/** What the handlers of taps and messages work with. Updates come one at a time, so neither waits for a send. */
export interface Conversation {
  api: Api;
  download: Download;
  chat: Chat;
  cards: Cards;
  memory: Memory;
  approvals: Approvals;
  supervisor: Pick<Supervisor, "tell" | "askToRetry" | "stateOf">;
  commands: Command[];
  actions: ButtonActions;
  /** Sends the digest, and says so, where the owner has been away. */
  welcomeBack?(): boolean;
  isApprover(user: User | undefined): boolean;
  report(error: unknown): void;
}

export function nameOf({ first_name, username }: User): string {
  return username ? `${first_name} (@${username})` : first_name;
}

/** In the chat and topic of a message, ahead of the cards. Whoever wrote or tapped is looking, and needs no sound. */
export function beside(message: Pick<Message, "chat" | "is_topic_message" | "message_thread_id">): Sending {
  return {
    chatId: message.chat.id,
    topic: message.is_topic_message ? message.message_thread_id : undefined,
    urgent: true,
    silent: true,
  };
}

export function describeFault(error: unknown): string {
  return error instanceof UserError ? error.message : `That did not work: ${messageOf(error)}`;
}

/** Answers one of the owner's messages. */
export function replyTo(conversation: Conversation, message: Message, reply: CommandReply | Promise<CommandReply>) {
  sendReply(conversation, reply, { ...beside(message), replyTo: message.message_id }).catch(conversation.report);
}

/** Sends a reply or a notice, or else why there is none. */
export async function sendReply(
  { chat, memory }: Pick<Conversation, "chat" | "memory">,
  coming: CommandReply | Promise<CommandReply>,
  sending: Sending,
): Promise<void> {
  const reply = await Promise.resolve(coming).catch((error: unknown): CommandReply => textView(describeFault(error)));
  if ("documentPath" in reply) {
    await chat.sendFile(new InputFile(reply.documentPath), reply.caption, sending).catch(async (error: unknown) => {
      await chat.send(draw(textView(`The file did not arrive: ${messageOf(error)}. ${reply.caption}`)), sending);
    });
    return;
  }
  const { file } = reply;
  const where = { project: reply.about?.project, ...sending, silent: reply.silent ?? sending.silent };
  const message = await (file
    ? chat.sendFile(new InputFile(Buffer.from(file.text), file.name), file.caption, where)
    : chat.send(draw(reply), where));
  if (message && reply.isQuestion) memory.keepQuestion(message);
  if (message && reply.about) memory.keepSubject(message, reply.about, "notice");
  if (message && reply.isAboutAll) memory.keepAboutAll(message);
}
