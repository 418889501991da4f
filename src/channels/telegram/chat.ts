import { type Api, GrammyError, type InputFile } from "grammy";
import type { Message } from "grammy/types";
import { textView } from "../../service/view/blocks.ts";
import { statusOf } from "./bot.ts";
import type { CallRecord } from "./call-record.ts";
import { type Content, draw, withoutNewerStyles } from "./draw.ts";
import { type QueueOptions, SendQueue } from "./send-queue.ts";
import type { Topics } from "./topics.ts";

export interface Sending extends QueueOptions {
  /** By default the chat that gets the cards. */
  chatId?: number;
  /** Where `chatId` is given, the topic in it. */
  topic?: number;
  /** Otherwise the project whose topic it goes to. */
  project?: string;
  replyTo?: number;
  /** It comes without a sound, as everything does in quiet hours. */
  silent?: boolean;
  /** The request on whose trail the call goes. */
  request?: string;
}

interface ChatDependencies {
  api: Api;
  /** The same bot, with more time for each call. */
  uploads: Api;
  record: CallRecord;
  topics: Topics;
  patienceMs: number;
  isQuiet(): boolean;
  onMove(chatId: number): void;
}

type Sound = { disable_notification?: true };
type Post = (chatId: number, options: ReturnType<typeof placeOptions> & Sound) => Promise<Message>;

/** Everything that the bot says goes through here. */
export class Chat {
  readonly #limit = { until: 0 };
  #refused = false;
  readonly #messages: SendQueue;
  readonly #edits: SendQueue;
  readonly #exports: SendQueue;

  constructor(
    public id: number,
    private readonly deps: ChatDependencies,
  ) {
    const rules = { inGroup: () => this.id < 0, limit: this.#limit };
    this.#messages = new SendQueue({ ...rules, patienceMs: deps.patienceMs });
    // An export's upload can take minutes, and no card may wait behind it.
    this.#exports = new SendQueue({ ...rules, patienceMs: deps.patienceMs });
    // Edits never give up, so that no card still looks open once Telegram is back.
    this.#edits = new SendQueue({ ...rules, patienceMs: Number.POSITIVE_INFINITY });
  }

  get queued(): number {
    return this.#messages.length + this.#edits.length + this.#exports.length;
  }

  /** Until when Telegram told us to hold back, if it did. */
  get limitedUntil(): number | undefined {
    const leftMs = this.#limit.until - performance.now();
    return leftMs > 0 ? Math.round(Date.now() + leftMs) : undefined;
  }

  /** What the latest attempt to write to this chat showed to be wrong. */
  get fault(): "cannot-send" | "down" | undefined {
    if (this.#refused) return "cannot-send";
    return this.#messages.failing && !this.limitedUntil ? "down" : undefined;
  }

  get inFlight(): Promise<void> {
    return this.#messages.inFlight;
  }

  /** A function is called when the message's turn comes, for content that can change meanwhile. */
  send(content: Content | (() => Content), sending: Sending = {}): Promise<Message | undefined> {
    return this.#send("sendMessage", sending, (chatId, place) =>
      withStyleFallback(typeof content === "function" ? content() : content, (latest) =>
        this.deps.api.sendMessage(chatId, latest.text, { ...contentOptions(latest), ...place }),
      ),
    );
  }

  sendFile(file: InputFile, caption: string, sending: Sending = {}): Promise<Message | undefined> {
    const { uploads } = this.deps;
    const { text, entities } = draw(textView(caption));
    return this.#send("sendDocument", sending, (chatId, place) =>
      uploads.sendDocument(chatId, file, { caption: text, caption_entities: entities, ...place }),
    );
  }

  /** `content` is called when the edit's turn comes, so that it shows the latest state. */
  async edit(chatId: number, messageId: number, content: () => Content, sending: Sending): Promise<void> {
    const { api, record } = this.deps;
    const call = () =>
      withStyleFallback(content(), (latest) =>
        api.editMessageText(chatId, messageId, latest.text, contentOptions(latest)),
      );
    const attempt = () =>
      record.step(sending.request, "editMessageText", call).catch((error: unknown) => {
        // The message is as we want it already, or was deleted, or its group was upgraded.
        if (statusOf(error) !== 400) throw error;
      });
    await this.#edits.add(attempt, sending);
  }

  /** A group gets a new id when it is upgraded. */
  moveTo(chatId: number): void {
    if (chatId === this.id) return;
    this.id = chatId;
    this.deps.onMove(chatId);
  }

  #send(method: string, sending: Sending, post: Post) {
    const attempt = async (): Promise<Message> => {
      const chatId = sending.chatId ?? this.id;
      try {
        const message = await this.deps.record.step(sending.request, method, () =>
          this.#inTopic(chatId, sending, post),
        );
        if (chatId === this.id) this.#refused = false;
        return message;
      } catch (error) {
        if (chatId !== this.id || !(error instanceof GrammyError)) throw error;
        const movedTo = error.parameters.migrate_to_chat_id;
        if (movedTo && movedTo !== chatId) {
          this.moveTo(movedTo);
          return this.#inTopic(movedTo, sending, post);
        }
        if ([400, 403].includes(error.error_code)) this.#refused = true;
        throw error;
      }
    };
    const isExport = method === "sendDocument" && !sending.request;
    return isExport
      ? this.#exports.add(() => this.#reserveTurn().then(attempt), sending)
      : this.#messages.add(attempt, sending);
  }

  /** Telegram takes one message a second. An empty turn in the cards' queue keeps one such second free for an export. */
  async #reserveTurn(): Promise<void> {
    // A turn that does nothing would pass for a sign that Telegram is back.
    if (!this.#messages.failing) await this.#messages.add(async () => {}, { urgent: true });
  }

  /** Where the topic was closed or deleted, the message goes to the chat itself. */
  async #inTopic(chatId: number, sending: Sending, post: Post): Promise<Message> {
    const { topics, isQuiet } = this.deps;
    const sound: Sound = sending.silent || isQuiet() ? { disable_notification: true } : {};
    const topic = sending.chatId === undefined ? await topics.find(chatId, sending.project) : sending.topic;
    try {
      return await post(chatId, { ...placeOptions(topic, sending.replyTo), ...sound });
    } catch (error) {
      if (topic === undefined || !isRefusal(error, /thread|topic/i)) throw error;
      if (!isRefusal(error, /closed/i)) topics.forget(sending.project);
      return post(chatId, { ...placeOptions(undefined, undefined), ...sound });
    }
  }
}

function isRefusal(error: unknown, cause: RegExp): boolean {
  return error instanceof GrammyError && error.error_code === 400 && cause.test(error.description);
}

function withStyleFallback<Result>(content: Content, call: (content: Content) => Promise<Result>): Promise<Result> {
  return call(content).catch((error: unknown) => {
    if (!isRefusal(error, /entit/i)) throw error;
    return call(withoutNewerStyles(content));
  });
}

function contentOptions({ entities, buttons }: Content) {
  // For a preview, Telegram would fetch an address in a command that nobody has approved.
  return {
    entities,
    link_preview_options: { is_disabled: true },
    reply_markup: buttons && { inline_keyboard: buttons },
  };
}

function placeOptions(topic: number | undefined, replyTo: number | undefined) {
  const reply = replyTo === undefined ? undefined : { message_id: replyTo, allow_sending_without_reply: true };
  return { message_thread_id: topic, reply_parameters: reply };
}
