import type { Message, User } from "grammy/types";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import type { Answer } from "../../service/approvals/answer.ts";
import type { Notice, SessionRef } from "../../service/approvals/channels.ts";
import type { ApprovalRequest } from "../../service/approvals/request.ts";
import { describeDelivery } from "../../service/sessions/present.ts";
import { textView } from "../../service/view/blocks.ts";
import { type Conversation, describeFault, nameOf } from "./conversation.ts";

const SECRET_MASKED = "Part of it looks like a secret, which an agent gets only as [masked].";

/** Passes a reply on with its quote and its file. Resolves with what became of it, which sounds unless it arrived. */
export async function tellSession(
  { supervisor, download }: Conversation,
  about: SessionRef,
  message: Message & { from: User },
  text: string,
): Promise<Notice> {
  const words = withQuote(text, message);
  const file = fileIn(message);
  const fetchFile = file && (async () => ({ name: file.name, base64: (await download(file)).toString("base64") }));
  try {
    const delivery = await supervisor.tell(about, words, nameOf(message.from), fetchFile);
    const masked = maskWithoutValues(words) === words ? "" : ` ${SECRET_MASKED}`;
    const silent = delivery === "delivered" || delivery === "queued";
    return { ...textView(describeDelivery(delivery, supervisor.stateOf(about)) + masked), about, silent };
  } catch (error) {
    return { ...textView(describeFault(error)), about, silent: false };
  }
}

/** The words that send a plan back or deny a call take their quote along. An answer to a question must stay as it is. */
export function quotingAnswer({ kind }: ApprovalRequest, answer: Answer, message: Message): Answer {
  if (answer.choice === "text" && kind === "plan") return { ...answer, text: withQuote(answer.text, message) };
  return answer.choice === "deny" && answer.note ? { ...answer, note: withQuote(answer.note, message) } : answer;
}

function withQuote(text: string, { quote }: Message): string {
  return quote ? `${text}\n\nThat is in reply to this passage:\n${quote.text.replace(/^/gm, "> ")}`.trim() : text;
}

/** A photo comes in several sizes, the largest last. */
export function fileIn({ photo, document }: Message) {
  const largest = photo?.at(-1);
  if (largest) return { ...largest, name: "photo.jpg" };
  return document && { ...document, name: document.file_name ?? "" };
}
