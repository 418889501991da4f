import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { TelegramAccess } from "../../base/config/service-settings.ts";
import { UserError } from "../../base/errors.ts";
import { createBot, describeFailure, isBadToken, pauseAfter, statusOf } from "./bot.ts";

const LINK_LIFE_MS = 10 * 60_000;
const POLL_SECONDS = 10;
const ANONYMOUS = "I cannot tell who you are. Switch off Remain Anonymous in this group, and open the link again.";
const GREETING = "Paired. What your coding agents need from you will arrive here. Finish the setup in your terminal.";

/** The bot's name, or undefined where Telegram refuses the token. */
export async function botNameFor(access: TelegramAccess): Promise<string | undefined> {
  try {
    return (await createBot(access).api.getMe()).username;
  } catch (error) {
    if (isBadToken(error)) return undefined;
    throw new UserError(`${describeFailure(error)}. Check the network, HTTPS_PROXY and TELEGRAM_API_ROOT.`);
  }
}

/** Whoever first opens one of the links becomes the owner. Anyone can write to a bot, so the links hold a secret. */
export async function beginPairing(access: TelegramAccess, botName: string) {
  const secret = randomBytes(18).toString("base64url");
  const { api } = createBot(access, POLL_SECONDS + 10);
  const say = (chatId: number, text: string) =>
    api.sendMessage(chatId, text, { link_preview_options: { is_disabled: true } }).catch(() => {});
  const poll = (offset: number | undefined, timeout: number) =>
    api.getUpdates({ offset, timeout, allowed_updates: ["message", "callback_query"] }).catch(afterFailedPoll);

  // Telegram drops the kinds of update that the bot's last user did not ask for, so ask before anyone has the link.
  await poll(undefined, 0);

  async function owner(): Promise<{ chatId: number; userId: number; name: string }> {
    const deadline = Date.now() + LINK_LIFE_MS;
    for (let offset: number | undefined; Date.now() < deadline; ) {
      for (const { update_id, message } of await poll(offset, POLL_SECONDS)) {
        offset = update_id + 1;
        if (!message || ![`/start ${secret}`, `/start@${botName} ${secret}`].includes(message.text ?? "")) continue;
        // Every anonymous admin has the same id, and taps with another.
        if (message.sender_chat) {
          await say(message.chat.id, ANONYMOUS);
          continue;
        }
        // Confirmed, so that the service does not see it again.
        await api.getUpdates({ offset, timeout: 0, limit: 1 }).catch(() => {});
        await say(message.chat.id, GREETING);
        return { chatId: message.chat.id, userId: message.from.id, name: message.from.first_name };
      }
    }
    throw new UserError("Nobody opened the link within ten minutes. Run `tapgate setup` again.");
  }

  const address = `https://t.me/${botName}`;
  return { link: `${address}?start=${secret}`, groupLink: `${address}?startgroup=${secret}`, owner };
}

/** Only another poller ends the pairing. Any other failed poll counts as an empty one. */
async function afterFailedPoll(error: unknown): Promise<never[]> {
  if (statusOf(error) === 409) {
    throw new UserError("Another poller or a webhook is taking this bot's updates. Stop it, or make a new bot.");
  }
  await sleep(pauseAfter(error, 1));
  return [];
}
