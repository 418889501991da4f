// Messages that are not plain new text. Silence would let the owner think that they had reached an agent.
import type { Message, User, UserFromGetMe } from "grammy/types";
import { textView } from "../../service/view/blocks.ts";
import { type Conversation, replyTo } from "./conversation.ts";
import { FILE_LIMIT_MB } from "./download.ts";
import { afterReceipts, isForUs, repliedToBy } from "./on-message.ts";
import { fileIn, tellSession } from "./tell-session.ts";

const EDITED = "An edit changes nothing: what you first sent stands. Send the new words as a new message.";
const SPOKEN = "I cannot listen to that, so nothing changed. Type it, or dictate it with your keyboard's microphone.";
const UNREADABLE = "I take only text, photos and files, so nothing changed.";
const NO_SESSION = `Nothing changed. To give an agent a photo or file of up to ${FILE_LIMIT_MB} MB, send it as a reply to its message under "sessions".`;

type FromUser = Message & { from: User };

export function onEdit(conversation: Conversation, message: FromUser, me: UserFromGetMe): void {
  if (isForUs(conversation, message, me)) replyTo(conversation, message, textView(EDITED));
}

/** A caption goes with its file, and is never an answer or a command. */
export async function onMedia(conversation: Conversation, message: FromUser, me: UserFromGetMe): Promise<void> {
  if (!isForUs(conversation, message, me)) return;
  const say = (text: string) => replyTo(conversation, message, textView(text));
  if (!fileIn(message)) return say(message.voice || message.video_note ? SPOKEN : UNREADABLE);
  await afterReceipts(conversation);
  const repliedTo = repliedToBy(message);
  const session = repliedTo && !message.forward_origin && conversation.memory.subjectOf(repliedTo, "notice");
  if (!session) return say(NO_SESSION);
  replyTo(conversation, message, tellSession(conversation, session, message, message.caption?.trim() ?? ""));
}
