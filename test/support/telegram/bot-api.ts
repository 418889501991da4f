// The Bot API's methods, over one bot's state.
import { asShown, checkCommands, checkText, createPace, demand, Refused } from "./rules.ts";

const BOT = { id: 7000001, is_bot: true, first_name: "Gate", username: "gate_test_bot" };

export const chatOf = (id: number) => ({ id, type: id < 0 ? "supergroup" : "private" });
export const now = () => Math.floor(Date.now() / 1000);

export function createBotApi() {
  const state = {
    /** What the bot sent, as it now stands. */
    messages: [],
    toasts: new Map<string, string>(),
    menu: [],
    /** Every update so far, and those not yet confirmed. */
    history: [],
    waiting: [],
    movedChats: new Map<number, number>(),
    lastMessageId: 0,
  };
  const pace = createPace();
  let poll: { wake(): void; end(error: Error): void } | undefined;

  function reach(chatId: number) {
    const migrate_to_chat_id = state.movedChats.get(chatId);
    if (!migrate_to_chat_id) return;
    throw new Refused(400, "Bad Request: group chat was upgraded to a supergroup chat", { migrate_to_chat_id });
  }

  function post(payload, content) {
    const chatId = Number(payload.chat_id);
    reach(chatId);
    pace(chatId);
    const message = { message_id: ++state.lastMessageId, date: now(), from: BOT, chat: chatOf(chatId), ...content };
    state.messages.push({ ...message, replyTo: payload.reply_parameters?.message_id, sentAt: performance.now() });
    return message;
  }

  function contentOf(payload) {
    checkText(payload);
    demand(payload.link_preview_options?.is_disabled, "a preview would fetch the first address in the text");
    return { text: asShown(payload.text), entities: payload.entities, reply_markup: payload.reply_markup };
  }

  const methods = {
    getMe: () => BOT,

    async getUpdates({ offset = 0, timeout = 0, limit = 100 }) {
      poll?.end(new Refused(409, "Conflict: terminated by other getUpdates request"));
      state.waiting = state.waiting.filter(({ update_id }) => update_id >= offset);
      if (state.waiting.length === 0 && timeout > 0) {
        await new Promise<void>((wake, end) => {
          poll = { wake, end };
          setTimeout(wake, timeout * 1000).unref();
        });
      }
      return state.waiting.slice(0, limit);
    },

    sendMessage: (payload) => post(payload, contentOf(payload)),

    sendDocument({ document, ...payload }) {
      demand(document.bytes.length > 0 && document.bytes.length <= 50 * 1024 * 1024, "file is empty or too big");
      demand((payload.caption ?? "").length <= 1024, "message caption is too long");
      const message = post(payload, { caption: payload.caption, document: { file_name: document.name } });
      state.messages.at(-1).bytes = document.bytes;
      return message;
    },

    editMessageText(payload) {
      reach(payload.chat_id);
      const content = contentOf(payload);
      const message = state.messages.find(
        (each) => each.message_id === payload.message_id && each.chat.id === payload.chat_id,
      );
      if (!message || message.deleted) throw new Refused(400, "Bad Request: message to edit not found");
      const shape = ({ text, reply_markup }) => JSON.stringify([text, reply_markup]);
      if (shape(message) === shape(content)) throw new Refused(400, "Bad Request: message is not modified");
      return Object.assign(message, content);
    },

    answerCallbackQuery({ callback_query_id, text = "" }) {
      demand(text.length <= 200, "MESSAGE_TOO_LONG");
      if (state.toasts.has(callback_query_id)) throw new Refused(400, "Bad Request: query is too old");
      state.toasts.set(callback_query_id, text);
      return true;
    },

    setMyCommands({ commands }) {
      checkCommands(commands);
      state.menu = commands;
      return true;
    },
  };

  return {
    state,
    methods,
    endPoll: (error: Error) => poll?.end(error),
    queue(...updates) {
      state.waiting.push(...updates);
      poll?.wake();
    },
  };
}
