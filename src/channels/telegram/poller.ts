import { setTimeout as sleep } from "node:timers/promises";
import type { Bot } from "grammy";
import type { Update } from "grammy/types";
import { describeFailure, isBadToken, pauseAfter, statusOf } from "./bot.ts";

export const POLL_SECONDS = 25;
/** After a conflict, a poll this long shows whether the other poller is still there. */
const CONTESTED_POLL_SECONDS = 5;

interface Listener {
  handle(update: Update): Promise<void>;
  changed(state: Poller["state"], cause?: string): void;
}

/** Long polling that outlasts every fault and knows its own state. grammY's own loop ends on 401 and 409. */
export class Poller {
  state: "starting" | "ok" | "down" | "bad-token" | "conflict" = "starting";
  lastPollAt?: number;

  constructor(
    private readonly bot: Bot,
    private readonly listener: Listener,
  ) {}

  async run(): Promise<never> {
    let offset: number | undefined;
    for (let failures = 0; ; ) {
      try {
        const updates = await this.#poll(offset);
        failures = 0;
        this.lastPollAt = Date.now();
        this.#become("ok");
        for (const update of updates) await this.listener.handle(update);
        // An offset is sent only to confirm. After a quiet week the ids start anew, perhaps below it.
        const last = updates.at(-1);
        offset = last && last.update_id + 1;
      } catch (error) {
        const state = isBadToken(error) ? "bad-token" : statusOf(error) === 409 ? "conflict" : "down";
        this.#become(state, describeFailure(error));
        await sleep(pauseAfter(error, failures++));
      }
    }
  }

  async #poll(offset: number | undefined): Promise<Update[]> {
    const { bot, state } = this;
    if (!bot.isInited()) bot.botInfo = await bot.api.getMe();
    const timeout = state === "ok" ? POLL_SECONDS : state === "conflict" ? CONTESTED_POLL_SECONDS : 0;
    return bot.api.getUpdates({ offset, timeout, allowed_updates: ["message", "edited_message", "callback_query"] });
  }

  #become(state: Poller["state"], cause?: string): void {
    if (state === this.state) return;
    this.state = state;
    this.listener.changed(state, cause);
  }
}
