import type { Logger } from "pino";
import type { TelegramSettings } from "../../base/config/service-settings.ts";
import { RateLimit } from "../../base/rate-limit.ts";
import type { Absence } from "../../service/approvals/absence.ts";
import type { Channel, Notice } from "../../service/approvals/channels.ts";
import type { Quiet } from "../../service/quiet.ts";
import { textView } from "../../service/view/blocks.ts";
import type { Store } from "../../store/collection.ts";
import type { AuditEvent } from "../../wire/events.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";
import { createBot, describeFailure } from "./bot.ts";
import { callRecord } from "./call-record.ts";
import { Cards, postedFor } from "./cards.ts";
import { Chat } from "./chat.ts";
import { withHelp } from "./command-menu.ts";
import { type Conversation, sendReply } from "./conversation.ts";
import { downloader } from "./download.ts";
import { openMemory } from "./memory.ts";
import { onMessage } from "./on-message.ts";
import { onEdit, onMedia } from "./on-other.ts";
import { onTap } from "./on-tap.ts";
import { POLL_SECONDS, Poller } from "./poller.ts";
import { OutOfPatience } from "./send-queue.ts";
import { Topics } from "./topics.ts";

const UPLOAD_SECONDS = 120;
const NOT_TEXT = ["message:file", "message:location", "message:contact", "message:poll"] as const;
const CONFLICT =
  "Another poller or a webhook is taking this bot's updates, so your answers may not arrive. Stop the other one.";

interface TelegramDependencies
  extends Pick<Conversation, "approvals" | "commands" | "actions" | "supervisor" | "welcomeBack"> {
  settings: TelegramSettings;
  sendRetrySeconds: number;
  store: Store;
  quiet: Quiet;
  absence: Pick<Absence, "noteSign">;
  logger: Logger;
  recordEvent(event: AuditEvent): void;
  recordNotice(message: string): void;
}

export interface TelegramChannel extends Channel {
  /** Begins to take answers. */
  listen(): void;
  status(): ServiceStatus["telegram"];
}

export async function openTelegram(deps: TelegramDependencies): Promise<TelegramChannel> {
  const { settings, approvals, logger } = deps;
  const report = (error: unknown) => logger.warn(describeFailure(error));
  const record = callRecord(deps.recordEvent, logger);
  const connect = (timeoutSeconds?: number) => {
    const bot = createBot(settings, timeoutSeconds);
    bot.api.config.use(record.transformer);
    return bot;
  };
  const { api } = connect();
  const bot = connect(POLL_SECONDS + 10);
  const memory = await openMemory(deps.store, settings, report);

  const chat = new Chat(memory.chatId, {
    api,
    uploads: connect(UPLOAD_SECONDS).api,
    record,
    topics: new Topics(api, memory, settings.topicId),
    patienceMs: deps.sendRetrySeconds * 1000,
    isQuiet: () => deps.quiet.holds(),
    onMove(chatId) {
      memory.keepChatId(chatId);
      deps.recordNotice(`The Telegram group was upgraded. Its id is now ${chatId}.`);
      // The buttons in the old group no longer work.
      for (const request of approvals.pending()) if (postedFor(request).length > 0) cards.resend(request);
    },
  });
  const cards = new Cards(chat, approvals, memory, report);
  const commands = withHelp(deps.commands);
  const isApprover: Conversation["isApprover"] = (user) => user !== undefined && settings.approverIds.includes(user.id);
  const download = downloader(api, settings);
  const conversation: Conversation = { ...deps, api, download, chat, cards, memory, commands, isApprover, report };

  bot.use(({ from }, next) => {
    if (isApprover(from)) deps.absence.noteSign();
    return next();
  });
  bot.on("callback_query", ({ callbackQuery }) => onTap(conversation, callbackQuery));
  bot.on("message:text", ({ message, me }) => onMessage(conversation, message, me));
  bot.on([...NOT_TEXT], ({ message, me }) => onMedia(conversation, message, me));
  bot.on(["edited_message:text", "edited_message:caption"], (update) => {
    onEdit(conversation, update.editedMessage, update.me);
  });
  bot.on("message:migrate_to_chat_id", ({ message }) => {
    if (message.chat.id === chat.id) chat.moveTo(message.migrate_to_chat_id);
  });

  /** A notice is retried through any outage, or the owner would think that the agent is still working. */
  async function notify(notice: Notice): Promise<void> {
    await sendReply(conversation, notice, { urgent: notice.urgent, yields: !notice.urgent }).catch((error: unknown) => {
      return error instanceof OutOfPatience ? notify(notice) : report(error);
    });
  }

  let hasMenu = false;
  async function setMenu(): Promise<void> {
    hasMenu = await api.setMyCommands(commands.map(({ name, description }) => ({ command: name, description })));
  }

  const conflictNotices = new RateLimit(1, 3600_000);
  const poller = new Poller(bot, {
    async handle(update) {
      if (await memory.isNew(update)) await bot.handleUpdate(update).catch(report);
    },
    changed(state, cause) {
      logger[state === "ok" ? "info" : "warn"]({ state, cause }, "Telegram's state changed");
      if (state === "conflict" && conflictNotices.admit(state)) void notify(textView(CONFLICT));
      if (state === "ok" && !hasMenu) setMenu().catch(report);
    },
  });

  return {
    attended: () => false,
    deliver: (request) => cards.deliver(request),
    update: (request) => cards.update(request).catch(report),
    remind: (request) => cards.remind(request).catch(report),
    notify,
    listen: () => void poller.run(),
    status: () => ({
      state: poller.state === "ok" ? (chat.fault ?? "ok") : poller.state,
      lastPollAt: poller.lastPollAt,
      queued: chat.queued,
      limitedUntil: chat.limitedUntil,
    }),
  };
}
