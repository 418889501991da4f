import { existsSync } from "node:fs";
import type { Home } from "../../../base/config/home.ts";
import { loadServiceSettings } from "../../../base/config/service-settings.ts";
import { messageOf } from "../../../base/errors.ts";
import { createBot, isBadToken } from "../../../channels/telegram/bot.ts";
import { serviceClient } from "../../../wire/client.ts";
import type { ServiceStatus } from "../../../wire/protocol.ts";
import { backlogOf } from "../../../wire/spool-delivery.ts";
import { warningsOf } from "../service-warnings.ts";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.ts";

const badToken = fail("Telegram refuses the bot token.", "Get the token from @BotFather, and run `tapgate setup`.");
const noBot = warn("No bot is set up, so requests can be answered only on this machine.", "Run `tapgate setup`.");
const paused = warn("Approvals are paused, so whatever would ask is denied.", 'Send "resume" in chat.');
const offline = fail("Telegram cannot be reached.", "Check the network, HTTPS_PROXY and TELEGRAM_API_ROOT.");

const TELEGRAM: Record<ServiceStatus["telegram"]["state"], Diagnosis> = {
  ok: ok("Telegram is connected."),
  off: noBot,
  starting: warn("The service has not heard from Telegram yet.", "Run `tapgate doctor` again in a moment."),
  down: offline,
  "bad-token": badToken,
  conflict: fail(
    "A second poller or a webhook is taking this bot's updates.",
    "Stop the other one. For several machines, share one service: `tapgate machine add`.",
  ),
  "cannot-send": fail("The bot cannot write to your chat.", "Unblock it in Telegram, or pair again: `tapgate setup`."),
};

export async function checkService(home: Home): Promise<Diagnosis[]> {
  let status: ServiceStatus;
  try {
    status = await serviceClient(home).status();
  } catch (error) {
    const until = "Until then, whatever needs a person is blocked.";
    if (existsSync(home.remote)) return [fail(messageOf(error), until), ...checkDelivery(home)];
    const stopped = fail(messageOf(error), `\`tapgate service install\` keeps it running. ${until}`);
    return [stopped, await checkToken(home)];
  }
  const problems = status.problems.map((problem) => fail("The service reports a fault.", problem));
  const warnings = warningsOf(status).map((warning) => warn("The service needs a look.", warning));
  return [
    ok("The service is running."),
    TELEGRAM[status.telegram.state],
    ...problems,
    ...warnings,
    ...(status.paused ? [paused] : []),
    ...checkDelivery(home),
  ];
}

function checkDelivery(home: Home): Diagnosis[] {
  const { bytes, fault } = backlogOf(home);
  if (!fault || !existsSync(home.remote)) return [];
  const message = `${Math.ceil(bytes / 1024)} KB of this machine's records could not be delivered. ${fault}`;
  return [warn(message, "They are kept, and go with the next ask or session once the cause is mended.")];
}

/** Never by getUpdates, which would take updates from a service that polls elsewhere. */
async function checkToken(home: Home): Promise<Diagnosis> {
  const { telegram } = loadServiceSettings(home);
  if (!telegram) return noBot;
  try {
    const { username } = await createBot(telegram).api.getMe();
    return ok(`Telegram accepts the token of @${username}.`);
  } catch (error) {
    return isBadToken(error) ? badToken : offline;
  }
}
