import { InputFile } from "grammy";
import type { Message } from "grammy/types";
import * as z from "zod/mini";
import type { Approvals } from "../../service/approvals/approvals.ts";
import { briefSubject } from "../../service/approvals/card-subject.ts";
import { type ApprovalRequest, endedUnasked, isPending } from "../../service/approvals/request.ts";
import { describeTimeLeft } from "../../service/approvals/wording.ts";
import { code, line } from "../../service/view/blocks.ts";
import type { Chat, Sending } from "./chat.ts";
import { draw } from "./draw.ts";
import { drawCard, layoutOf } from "./draw-card.ts";
import type { Memory } from "./memory.ts";
import { OutOfPatience } from "./send-queue.ts";

const CHANNEL = "telegram";
const RESEND_MS = 2000;

const receipt = z.array(
  z.object({ kind: z.enum(["card", "page", "reminder"]), chatId: z.number(), messageId: z.number(), date: z.number() }),
);

/** A message that the bot sent about a request. */
export type Posted = z.output<typeof receipt>[number];

export function postedFor(request: ApprovalRequest): Posted[] {
  return receipt.safeParse(request.receipts[CHANNEL]).data ?? [];
}

/** Sends each request's card, and edits it as the request changes. */
export class Cards {
  /** When a request with a card last ended. */
  lastClosedAt = 0;
  readonly #sending = new Map<string, Promise<void>>();

  constructor(
    private readonly chat: Chat,
    private readonly approvals: Approvals,
    private readonly memory: Memory,
    private readonly report: (error: unknown) => void,
  ) {}

  /** A card that was sent before a restart still works, so it is not sent again. */
  async deliver(request: ApprovalRequest): Promise<void> {
    if (this.#cardInChat(request)) return;
    const sending = this.#sending.get(request.id) ?? this.#send(request, false);
    this.#sending.set(request.id, sending);
    await sending
      .finally(() => this.#sending.delete(request.id))
      .catch((error: unknown) => {
        // An open terminal or dashboard keeps the request pending, and its owner may well have walked away.
        if (error instanceof OutOfPatience) setTimeout(() => this.deliver(request).catch(() => {}), RESEND_MS).unref();
        throw error;
      });
  }

  /** Sends another card, ahead of those that wait. */
  resend(request: ApprovalRequest): void {
    this.#send(request, true).catch(this.report);
  }

  /** Makes every card of a request show how it stands. */
  async update(request: ApprovalRequest): Promise<void> {
    const { settlement } = request;
    if (settlement && postedFor(request).length > 0) this.lastClosedAt = Math.max(this.lastClosedAt, settlement.at);
    await this.#sending.get(request.id)?.catch(() => {});
    const content = () => drawCard(request, this.approvals.grantStands(request));
    const cards = postedFor(request).filter(({ kind }) => kind === "card");
    const options = { request: request.id, urgent: !settlement };
    await Promise.all(cards.map(({ chatId, messageId }) => this.chat.edit(chatId, messageId, content, options)));
  }

  async remind(request: ApprovalRequest): Promise<void> {
    const card = this.#cardInChat(request);
    if (!card || postedFor(request).some(({ kind }) => kind === "reminder")) return;
    const subject = code(briefSubject(request, 100));
    const content = () => draw({ blocks: [line(`⏰ Reminder: ${describeTimeLeft(request)} to answer `, subject)] });
    const message = await this.chat.send(content, { ...whilePending(request), replyTo: card.messageId });
    await this.#keep(request, "reminder", message);
  }

  /** Takes on a tapped card whose id never reached us, and closes one whose edit Telegram once refused. */
  async adopt(id: string, card: Message): Promise<void> {
    const request = await this.approvals.find(id);
    if (!request) return;
    await this.#keep(request, "card", card);
    // A failed edit leaves the card as it was, and the next tap explains itself.
    if (request.settlement) this.update(request).catch(() => {});
  }

  async #send(request: ApprovalRequest, urgent: boolean): Promise<void> {
    const layout = layoutOf(request);
    let sending: Sending = { ...whilePending(request), urgent };
    // The owner has asked to see it again.
    if (urgent && request.settlement) sending.wanted = undefined;
    // Only the card makes a sound, and not one that is sent again.
    sending.silent ||= urgent;
    if (layout.in === "file") {
      const whole = new InputFile(Buffer.from(layout.text), layout.name);
      const caption = "Too long for a card. Read it before you answer.";
      const file = await this.chat.sendFile(whole, caption, { ...sending, silent: true });
      void this.#keep(request, "page", file);
      sending = { ...following(file, sending), replyTo: file?.message_id };
    }
    for (const blocks of layout.in === "messages" ? layout.pages : []) {
      const page = await this.chat.send(draw({ blocks }), { ...sending, silent: true });
      void this.#keep(request, "page", page);
      sending = following(page, sending);
    }
    await this.#keep(request, "card", await this.chat.send(() => drawCard(request), sending));
    // It may have been answered elsewhere while this was on its way.
    if (urgent && request.settlement) await this.update(request);
  }

  #cardInChat(request: ApprovalRequest): Posted | undefined {
    return postedFor(request).findLast(({ kind, chatId }) => kind === "card" && chatId === this.chat.id);
  }

  async #keep(request: ApprovalRequest, kind: Posted["kind"], message: Message | undefined): Promise<void> {
    if (!message || isPosted(request, message)) return;
    const posted = { kind, chatId: message.chat.id, messageId: message.message_id, date: message.date };
    this.memory.keepSubject(message, request, "request");
    await this.approvals.keepReceipt(request, CHANNEL, [...postedFor(request), posted]);
  }
}

export function isPosted(
  request: ApprovalRequest,
  { chat, message_id }: Pick<Message, "chat" | "message_id">,
): boolean {
  return postedFor(request).some(({ chatId, messageId }) => chatId === chat.id && messageId === message_id);
}

/** Options that send the next message right after `message`, and to the same place even if its topic was deleted. */
function following(message: Message | undefined, sending: Sending): Sending {
  const isOutsideTopics = message !== undefined && !message.is_topic_message;
  return { ...sending, follows: true, project: isOutsideTopics ? undefined : sending.project };
}

function whilePending(request: ApprovalRequest): Sending {
  return {
    request: request.id,
    project: request.project,
    silent: request.silent,
    wanted: () => isPending(request) || endedUnasked(request),
  };
}
