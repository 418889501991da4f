import type { Message, Update } from "grammy/types";
import * as z from "zod/mini";
import type { TelegramSettings } from "../../base/config/service-settings.ts";
import type { SessionRef } from "../../service/approvals/channels.ts";
import type { Store } from "../../store/collection.ts";

/** One poll brings at most this many, so no more can be replayed. */
const REMEMBERED_UPDATES = 100;
const REMEMBERED_MESSAGES = 200;

const subject = z.object({ chatId: z.number(), messageId: z.number(), machine: z.string(), session: z.string() });

const memory = z.object({
  chatId: z.number(),
  updates: z.array(z.number()),
  /** Each project's topic. */
  topics: z._default(z.record(z.string(), z.number()), () => ({})),
  /** The sessions that the latest cards and notices were about. Cards are many, so they are counted apart. */
  request: z._default(z.array(subject), () => []),
  notice: z._default(z.array(subject), () => []),
  aboutAll: z._default(z.array(z.string()), () => []),
  /** The latest message in each chat that asks something and is no card. */
  questions: z._default(z.record(z.string(), z.number()), () => ({})),
});

type MessageKind = "request" | "notice";
type MessageId = Pick<Message, "chat" | "message_id">;

export type Memory = Awaited<ReturnType<typeof openMemory>>;

/** What the channel must still know after a restart. */
export async function openMemory(store: Store, { token, chatId }: TelegramSettings, report: (error: unknown) => void) {
  const records = await store.collection("telegram", memory);
  const key = `${token.split(":")[0]}/${chatId}`;
  const state = (await records.get(key)) ?? memory.parse({ chatId, updates: [] });
  const save = () => records.set(key, state).catch(report);

  return {
    chatId: state.chatId,
    keepChatId(moved: number): void {
      Object.assign(state, { chatId: moved, topics: {} });
      void save();
    },

    topicOf: (project: string) => (Object.hasOwn(state.topics, project) ? state.topics[project] : undefined),
    keepTopic(project: string, topic: number | undefined): void {
      if (topic === undefined) delete state.topics[project];
      else state.topics[project] = topic;
      void save();
    },

    subjectOf: ({ chat, message_id }: MessageId, kind: MessageKind): SessionRef | undefined =>
      state[kind].find(({ chatId, messageId }) => chatId === chat.id && messageId === message_id),
    notices: () => state.notice,
    keepSubject({ chat, message_id }: MessageId, { machine, session }: SessionRef, kind: MessageKind): void {
      const entry = { chatId: chat.id, messageId: message_id, machine, session };
      state[kind] = [...state[kind], entry].slice(-REMEMBERED_MESSAGES);
      void save();
    },
    isAboutAll: ({ chat, message_id }: MessageId) => state.aboutAll.includes(`${chat.id}/${message_id}`),
    keepAboutAll({ chat, message_id }: MessageId): void {
      state.aboutAll = [...state.aboutAll, `${chat.id}/${message_id}`].slice(-REMEMBERED_MESSAGES);
      void save();
    },

    hasQuestionAfter: (chatId: number, messageId: number) => (state.questions[chatId] ?? 0) > messageId,
    keepQuestion({ chat, message_id }: MessageId): void {
      state.questions[chat.id] = message_id;
      void save();
    },

    /** False for a replay. A replayed "yes" could meet another request; a tap names its own, so it is not saved first. */
    async isNew({ update_id, message }: Update): Promise<boolean> {
      if (state.updates.includes(update_id)) return false;
      state.updates = [...state.updates, update_id].slice(-REMEMBERED_UPDATES);
      if (message) await save();
      return true;
    },
  };
}
