import { existsSync } from "node:fs";
import { confirm, intro, log, note, outro } from "@clack/prompts";
import { claude } from "../../../agents/claude/claude.ts";
import { AUTO_CONTINUE } from "../../../agents/claude/session.ts";
import { readSettings, settingsFile, valueAt } from "../../../agents/settings-files.ts";
import { setPresence } from "../../../base/config/edit-config.ts";
import { saveVariables } from "../../../base/config/env-file.ts";
import type { Home } from "../../../base/config/home.ts";
import { readServiceVariables } from "../../../base/config/service-settings.ts";
import { UserError } from "../../../base/errors.ts";
import { describeSending, findAgents, installHook, setAgentSetting } from "../install.ts";
import { installServiceUnit, isServiceUp } from "../service-unit.ts";
import { answered } from "./answered.ts";
import { chooseProfile, chooseWhenUnsure, offerImport } from "./choose-policy.ts";
import { pairPhone } from "./pair-phone.ts";
import { sendTestCard } from "./test-card.ts";

const PERMISSION_MODES = `To walk away, start Claude Code with
  claude --permission-mode acceptEdits
Edits then need no prompt, and tapgate decides the shell commands.
Claude Code's auto mode works too, and so does its bypass mode,
in which tapgate is the only check.`;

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
  // Only a new home gets "auto", so that running setup again does not change where the owner is asked.
  if (!existsSync(home.config) && !existsSync(home.database)) setPresence(home, "auto");
  const hasJoined = existsSync(home.remote);
  if (hasJoined) log.info("This machine has joined a service on another one, and uses that one's bot.");
  const hasBot = !hasJoined && (await pairPhone(home, dotenv));
  await offerImport(home);
  await chooseProfile(home);
  await chooseWhenUnsure(home);
  await offerHooks(home);
  // Without a bot, the service needs a terminal to ask in.
  const serviceRuns = (await isServiceUp(home)) || (hasBot && (await offerServiceUnit(home, dotenv)));
  if (hasBot) await sendTestCard(home, serviceRuns, dotenv);
  note(PERMISSION_MODES, "Permission modes");
  outro(serviceRuns ? "Done. The service is running." : "Done. Requests reach you while `tapgate serve` runs.");
  return { serviceRuns };
}

async function offerHooks(home: Home): Promise<void> {
  const found = findAgents();
  for (const agent of found.length > 0 ? found : [claude]) {
    const isInstalled = await offer(`Install the hook for ${agent.settings.title}?`, () => {
      const { file, warnings } = installHook(home, agent);
      log.success(`The gate is in ${file}.`);
      for (const line of describeSending(home, agent)) log.info(line);
      for (const warning of warnings) log.warn(warning);
    });
    if (isInstalled && agent === claude) await offerAutoContinue();
  }
}

/** A no is written down too, since Claude Code goes on where nothing says otherwise. */
async function offerAutoContinue(): Promise<void> {
  const current = valueAt(readSettings(claude.settings, settingsFile(claude.settings)).value, [AUTO_CONTINUE]);
  if (current === true) return;
  const message = "Have Claude Code go on by itself when a usage limit resets?";
  setAgentSetting(claude, AUTO_CONTINUE, await answered(confirm({ message, initialValue: current !== false })));
}

function offerServiceUnit(home: Home, dotenv?: string): Promise<boolean> {
  return offer("Start the service at every login? While it is down, whatever needs you is blocked.", () => {
    // A service that the system starts has neither this shell's environment nor `dotenv`.
    saveVariables(home.env, readServiceVariables(home, dotenv));
    log.info(`Its settings are in ${home.env}.`);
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
