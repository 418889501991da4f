import { confirm, intro, log, note, outro } from "@clack/prompts";
import { UserError } from "../../config/errors.ts";
import type { Home } from "../../config/home.ts";
import { claude } from "../../hosts/claude.ts";
import { findAgents, installHook } from "../install.ts";
import { installServiceUnit } from "../service-unit.ts";
import { answered } from "./answered.ts";
import { chooseProfile } from "./choose-profile.ts";
import { pairPhone } from "./pair-phone.ts";
import { isServiceUp, sendTestCard } from "./test-card.ts";

const PERMISSION_MODES = `To walk away, start Claude Code with
  claude --permission-mode acceptEdits
Edits then need no prompt, and tapgate decides the shell commands.
Bypass mode works too, but then nothing stands behind tapgate.`;

/** For the first start of the service. */
export async function offerSetup(home: Home, dotenv?: string): Promise<{ serviceRuns: boolean }> {
  const wanted = await answered(confirm({ message: "tapgate is not set up yet. Run `tapgate setup` now?" }));
  return wanted ? runSetup(home, dotenv) : { serviceRuns: false };
}

export async function runSetup(home: Home, dotenv?: string): Promise<{ serviceRuns: boolean }> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new UserError(
      `Setup asks questions, so it needs a terminal. Without one, copy .env.example to ${home.env} and fill it in, then run \`tapgate install\`.`,
    );
  }
  intro("tapgate setup");
  const hasBot = await pairPhone(home, dotenv);
  await chooseProfile(home);
  await offerHooks(home);
  // Without a bot, the service needs a terminal to ask in.
  const serviceRuns = (await isServiceUp(home)) || (hasBot && (await offerServiceUnit(home)));
  if (hasBot) await sendTestCard(home, serviceRuns, dotenv);
  note(PERMISSION_MODES, "Permission modes");
  outro(serviceRuns ? "Done. The service is running." : "Done. Requests reach you while `tapgate serve` runs.");
  return { serviceRuns };
}

async function offerHooks(home: Home): Promise<void> {
  const found = findAgents();
  for (const host of found.length > 0 ? found : [claude]) {
    await offer(`Install the hook for ${host.settings.title}?`, () => {
      const { file, warnings } = installHook(home, host);
      log.success(`The gate is in ${file}.`);
      for (const warning of warnings) log.warn(warning);
    });
  }
}

function offerServiceUnit(home: Home): Promise<boolean> {
  return offer("Start the service at every login? Without it, asks are blocked after a reboot.", () => {
    const { file, notes } = installServiceUnit(home);
    log.success([`Installed and started ${file}.`, ...notes].join("\n"));
  });
}

/** True where the step was wanted and worked. One that fails does not end the setup. */
async function offer(message: string, step: () => void): Promise<boolean> {
  if (!(await answered(confirm({ message })))) return false;
  try {
    step();
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    log.error(error.message);
    return false;
  }
}
