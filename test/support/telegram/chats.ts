// The chats that the bot is in: their messages and topics, and how much of them the bot sees.
import { badRequest } from "./rules.ts";

export const BOT = { id: 7000001, is_bot: true, first_name: "Gate", username: "gate_test_bot" };

export interface Settings {
  /** Groups are forums, and private chats have topics. */
  topics: boolean;
  /** The bot is an admin of its groups. Otherwise privacy mode holds, and it cannot manage topics. */
  admin: boolean;
  canManageTopics: boolean;
  /** A self-hosted server from before topics, reactions, folded quotes and dates. */
  olderServer: boolean;
}

export const chatOf = (id: number) => ({ id, type: id < 0 ? "supergroup" : "private" });
const topicOf = (message) => (message?.is_topic_message ? message.message_thread_id : undefined);

/** A message as the Bot API gives it, without what is kept beside it for tests. */
export function asSent({ replyTo, sentAt, silent, bytes, deleted, forceReply, reaction, ...message }) {
  return structuredClone(message);
}

export function createChats(settings: Settings) {
  const messages = [];
  let lastId = 0;
  /** A topic's id is that of its first message, which says that it was created. */
  const topics: { id: number; chatId: number; name: string; creator: object; state: string }[] = [];

  const find = (chatId: number, id: number) =>
    messages.find((each) => each.chat.id === chatId && each.message_id === id && !each.deleted);
  const describe = (id: number) => ({ ...chatOf(id), ...(id < 0 && settings.topics && { is_forum: true }) });

  function findTopic(chatId: number, id: number) {
    const topic = topics.find((each) => each.chatId === chatId && each.id === id && each.state !== "deleted");
    return settings.topics ? topic : undefined;
  }

  /** In a topic, whatever answers nothing else is a reply to the topic's first message. */
  function threadOf(chatId: number, replyTo, topic = topicOf(replyTo)) {
    const parent = replyTo && topicOf(replyTo) === topic ? replyTo : find(chatId, topic);
    if (!parent) return {};
    const { reply_to_message: _, ...reply_to_message } = asSent(parent);
    if (topic) return { reply_to_message, message_thread_id: topic, is_topic_message: true };
    // A group numbers its chains of replies too, though nothing can be sent to such a number.
    const chain = chatId < 0 && { message_thread_id: parent.message_thread_id ?? parent.message_id };
    return { reply_to_message, ...chain };
  }

  function add(chatId: number, content: object, { replyTo = undefined, topic = undefined } = {}) {
    messages.push({
      message_id: ++lastId,
      date: Math.floor(Date.now() / 1000),
      chat: describe(chatId),
      ...threadOf(chatId, replyTo, topic),
      ...content,
    });
    return messages.at(-1);
  }

  return {
    topics,
    add,
    find,
    findTopic,
    describe,
    continueFrom(earlier, lastMessageId: number) {
      messages.push(...earlier);
      lastId = lastMessageId;
    },

    /** Privacy mode. It lets through all of a topic that the bot made, where every message is a reply to the bot. */
    botSees({ chat, text, reply_to_message }) {
      if (chat.type === "private" || settings.admin || reply_to_message?.from.id === BOT.id) return true;
      const command = /^\/\w+(?:@(\w+))?/.exec(text);
      return command !== null && [undefined, BOT.username].includes(command[1]);
    },

    /** Refuses what cannot be sent to this topic, or as a reply to a message in one. */
    checkOpen(chatId: number, { replyTo, topic = topicOf(replyTo) }) {
      if (topic === undefined) return;
      const state = findTopic(chatId, topic)?.state;
      if (state !== "open") throw badRequest(state ? "TOPIC_CLOSED" : "message thread not found");
    },

    createTopic(chatId: number, name: string, creator: object) {
      if (!settings.topics) throw badRequest("the chat is not a forum");
      const first = add(chatId, { from: creator, forum_topic_created: { name, icon_color: 0x6fb9f0 } });
      Object.assign(first, { message_thread_id: first.message_id, is_topic_message: true });
      topics.push({ id: first.message_id, chatId, name, creator, state: "open" });
      return topics.at(-1);
    },
    closeTopic(chatId: number, id: number) {
      findTopic(chatId, id).state = "closed";
    },
    deleteTopic(chatId: number, id: number) {
      findTopic(chatId, id).state = "deleted";
      for (const message of messages) if (topicOf(message) === id) message.deleted = true;
    },
  };
}
