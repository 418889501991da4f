import type { Update } from "grammy/types";
import * as z from "zod/mini";
import type { TelegramSettings } from "../../config/service-settings.ts";
import type { Store } from "../../store/collection.ts";

/** One poll brings at most this many, so no more can be replayed. */
const REMEMBERED_UPDATES = 100;

const memory = z.object({ chatId: z.number(), updates: z.array(z.number()) });

/** What the channel must still know after a restart: where its group went, and which messages it has acted on. */
export async function openMemory(store: Store, { token, chatId }: TelegramSettings, report: (error: unknown) => void) {
  const records = await store.collection("telegram", memory);
  const key = `${token.split(":")[0]}/${chatId}`;
  const state = (await records.get(key)) ?? { chatId, updates: [] };
  const save = () => records.set(key, state).catch(report);

  return {
    chatId: state.chatId,
    keepChatId(moved: number): void {
      state.chatId = moved;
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
