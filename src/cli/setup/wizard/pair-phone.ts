import { confirm, log, password } from "@clack/prompts";
import { renderUnicodeCompact } from "uqr";
import { saveVariables } from "../../../base/config/env-file.ts";
import type { Home } from "../../../base/config/home.ts";
import {
  BOT_TOKEN,
  networkVariables,
  readServiceVariables,
  routeFrom,
  type TelegramRoute,
} from "../../../base/config/service-settings.ts";
import { visibleLine } from "../../../base/visible.ts";
import { beginPairing, botNameFor } from "../../../channels/telegram/pairing.ts";
import { lockHome } from "../../../store/lock.ts";
import { isServiceUp } from "../service-unit.ts";
import { answered } from "./answered.ts";

/** False where the user goes on without a bot. */
export async function pairPhone(home: Home, dotenv?: string): Promise<boolean> {
  const known = readServiceVariables(home, dotenv);
  const isPaired = Boolean(known.TELEGRAM_BOT_TOKEN && known.TELEGRAM_CHAT_ID);
  if (isPaired && (await answered(confirm({ message: "A bot is paired already. Keep it?" })))) return true;

  const bot = await askForBot(() => routeFrom(known));
  if (!bot) return isPaired;

  const stopped = "A running service would miss the new bot, or take the message that pairs. Have you stopped it?";
  while (await isServiceUp(home)) if (!(await answered(confirm({ message: stopped })))) return isPaired;
  const unlock = await lockHome(home);
  try {
    const { link, groupLink, owner } = await beginPairing(bot.access, bot.name);
    log.step(`Open this link or scan the code, then press Start. It works once.\n${link}`);
    console.log(renderUnicodeCompact(link));
    log.info(`For a group, open this instead:\n${groupLink}`);
    const { chatId, userId, name } = await owner();
    saveVariables(home.env, {
      TELEGRAM_BOT_TOKEN: bot.access.token,
      TELEGRAM_CHAT_ID: String(chatId),
      TELEGRAM_APPROVER_IDS: String(userId),
      // The next shell may not have these.
      TELEGRAM_API_ROOT: known.TELEGRAM_API_ROOT,
      ...networkVariables(known),
    });
    log.success(`Paired with ${visibleLine(name, 64)}. The settings are in ${home.env}.`);
    const overriding = ["TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID", "TELEGRAM_APPROVER_IDS"].filter(
      (each) => process.env[each],
    );
    if (overriding.length > 0) log.warn(`Unset ${overriding.join(" and ")}: the environment wins over that file.`);
    return true;
  } finally {
    await unlock();
  }
}

async function askForBot(route: () => TelegramRoute) {
  log.info("In Telegram, send /newbot to @BotFather. It answers with a token.");
  for (;;) {
    const token = (
      await answered(password({ message: "Paste the token (or press Enter to go without a bot)" }))
    )?.trim();
    if (!token) return undefined;
    const access = { ...route(), token };
    const name = BOT_TOKEN.test(token) && (await botNameFor(access));
    if (name) {
      log.success(`That is @${name}.`);
      return { access, name };
    }
    log.error("Telegram does not accept that token. It looks like 123456:ABC-def; copy all of it.");
  }
}
