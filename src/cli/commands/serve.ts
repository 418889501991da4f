import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { loadServiceSettings, readServiceVariables } from "../../base/config/service-settings.ts";
import { homeOf } from "../command.ts";
import { keepHeapSmall } from "../small-heap.ts";
import { startService } from "../start-service.ts";

const STOP_MS = 5000;

const NEXT_STEPS = `No Telegram bot is paired, so requests are answered in this terminal or the dashboard. Next steps:
  tapgate setup     pair your phone (or fill in .env, as .env.example shows)
  tapgate install   put the gate in front of Claude Code
In a checkout, \`tapgate\` is \`node dist/cli.js\`.`;

export const command = new Command("serve")
  .description("run the service that asks you")
  .option("--dotenv <file>", "also read settings from this file")
  .action(async ({ dotenv }: { dotenv?: string }) => {
    const home = homeOf(command);
    const isFirstStart =
      ![home.database, home.remote].some(existsSync) && !readServiceVariables(home, dotenv).TELEGRAM_BOT_TOKEN;
    if (isFirstStart && process.stdin.isTTY && process.stdout.isTTY) {
      const { offerSetup } = await import("../setup/wizard/wizard.ts");
      if ((await offerSetup(home, dotenv)).serviceRuns) return;
    }

    keepHeapSmall();
    const settings = loadServiceSettings(home, dotenv);
    const service = await startService(home, settings);
    process.on("unhandledRejection", service.report);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.once(signal, () => Promise.race([service.stop(), sleep(STOP_MS)]).finally(() => process.exit()));
    }
    if (!settings.telegram) console.log(NEXT_STEPS);
    console.log(`tapgate is ready on ${service.origin}`);
    service.terminal?.showSignInLink();
  });
