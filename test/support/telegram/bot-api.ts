// The Bot API's methods, over one bot's state.
import { asSent, BOT, type createChats, type Settings } from "./chats.ts";
import type { createFiles } from "./files.ts";
import {
  asShown,
  badRequest,
  checkCommands,
  checkEntities,
  checkMarkup,
  checkReaction,
  checkText,
  createPace,
  demand,
  Refused,
} from "./rules.ts";
import type { createUpdates } from "./updates.ts";

const NEWER_METHODS = ["createForumTopic", "reopenForumTopic", "setMessageReaction"];
const NEWER_ENTITIES = ["date_time", "expandable_blockquote"];

export function createBotApi(
  settings: Settings,
  chats: ReturnType<typeof createChats>,
  updates: ReturnType<typeof createUpdates>,
  files: ReturnType<typeof createFiles>,
) {
  const state = {
    /** What the bot sent, as it now stands. */
    messages: [],
    toasts: new Map<string, string>(),
    menu: [],
    history: updates.history,
    movedChats: new Map<number, number>(),
  };
  const pace = createPace();
  const managesTopics = (chatId: number) => chatId > 0 || (settings.admin && settings.canManageTopics);

  /** `kept` is stored with the message for tests to read. */
  function post(payload, content, kept = {}) {
    const { chat_id, message_thread_id: topic, reply_parameters: reply, reply_markup } = payload;
    const { disable_notification: silent = false } = payload;
    demand(typeof silent === "boolean", "disable_notification must be a boolean");
    const replyTo = reply && chats.find(chat_id, reply.message_id);
    if (reply && !replyTo && !reply.allow_sending_without_reply) throw badRequest("message to be replied not found");
    chats.checkOpen(chat_id, { replyTo, topic });
    pace(chat_id);
    const markup = reply_markup?.force_reply ? { forceReply: reply_markup } : { reply_markup };
    const message = chats.add(chat_id, { from: BOT, ...content, ...markup }, { replyTo, topic });
    state.messages.push(
      Object.assign(message, kept, { silent, replyTo: reply?.message_id, sentAt: performance.now() }),
    );
    return asSent(message);
  }

  function textOf(payload) {
    checkText(payload);
    demand(payload.link_preview_options?.is_disabled, "a preview would fetch the first address in the text");
    return { text: asShown(payload.text), entities: payload.entities };
  }

  /** An edit that names no keyboard removes it. */
  function edit({ chat_id, message_id, reply_markup }, content = {}) {
    checkMarkup(reply_markup);
    demand(!reply_markup?.force_reply, "inline keyboard expected");
    const message = chats.find(chat_id, message_id);
    if (!message) throw badRequest("message to edit not found");
    demand(message.from.id === BOT.id && !message.forceReply, "message can't be edited");
    const edited = { ...message, ...content, reply_markup };
    if (JSON.stringify(edited) === JSON.stringify(message)) throw badRequest("message is not modified");
    return asSent(Object.assign(message, edited));
  }

  const methods = {
    ...updates.methods,
    getFile: files.getFile,

    getMe: () => ({
      ...BOT,
      can_read_all_group_messages: false,
      has_topics_enabled: settings.olderServer ? undefined : settings.topics,
    }),
    getChat: ({ chat_id }) => chats.describe(chat_id),

    sendMessage: (payload) => post(payload, textOf(payload)),

    sendDocument(payload) {
      const { document, caption, caption_entities } = payload;
      demand(document.bytes.length > 0 && document.bytes.length <= 50 * 1024 * 1024, "file is empty or too big");
      demand((caption ?? "").length <= 1024, "message caption is too long");
      checkEntities(caption ?? "", caption_entities ?? []);
      checkMarkup(payload.reply_markup);
      const content = { caption, caption_entities, document: { file_name: document.name } };
      return post(payload, content, { bytes: document.bytes });
    },

    editMessageText: (payload) => edit(payload, textOf(payload)),
    editMessageReplyMarkup: (payload) => edit(payload),

    setMessageReaction({ chat_id, message_id, reaction = [] }) {
      checkReaction(reaction);
      const message = chats.find(chat_id, message_id);
      if (!message) throw badRequest("message to react not found");
      message.reaction = reaction[0]?.emoji;
      return true;
    },

    answerCallbackQuery({ callback_query_id: id, text = "" }) {
      demand(text.length <= 200, "MESSAGE_TOO_LONG");
      if (state.toasts.has(id) || !updates.isOpenTap(id)) throw badRequest("query is too old");
      state.toasts.set(id, text);
      return true;
    },

    createForumTopic({ chat_id, name }) {
      demand(name.trim() && name.length <= 128 && name.isWellFormed(), "TOPIC_TITLE_INVALID");
      if (settings.topics && !managesTopics(chat_id)) throw badRequest("not enough rights to create a topic");
      return { message_thread_id: chats.createTopic(chat_id, name, BOT).id, name, icon_color: 0x6fb9f0 };
    },

    reopenForumTopic({ chat_id, message_thread_id }) {
      if (chat_id > 0) throw badRequest("the chat is not a supergroup forum");
      const topic = chats.findTopic(chat_id, message_thread_id);
      if (!topic) throw badRequest("TOPIC_ID_INVALID");
      if (topic.creator !== BOT && !managesTopics(chat_id)) throw badRequest("not enough rights to open the topic");
      if (topic.state === "open") throw badRequest("TOPIC_NOT_MODIFIED");
      topic.state = "open";
      return true;
    },

    setMyCommands({ commands }) {
      checkCommands(commands);
      state.menu = commands;
      return true;
    },
  };

  function refuseWhatIsNewer(method: string, { entities = [], caption_entities = [] }) {
    if (NEWER_METHODS.includes(method)) throw new Refused(404, "Not Found: method not found");
    if ([...entities, ...caption_entities].some(({ type }) => NEWER_ENTITIES.includes(type))) {
      throw badRequest("can't parse MessageEntity: Unsupported type specified");
    }
  }

  function call(method: string, payload) {
    demand(Object.hasOwn(methods, method), `no method ${method}`);
    if (settings.olderServer) refuseWhatIsNewer(method, payload);
    const migrate_to_chat_id = state.movedChats.get(payload.chat_id);
    if (migrate_to_chat_id) {
      throw new Refused(400, "Bad Request: group chat was upgraded to a supergroup chat", { migrate_to_chat_id });
    }
    return methods[method](payload);
  }

  return { state, call };
}
