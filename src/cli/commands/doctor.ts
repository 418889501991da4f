import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { InstallableAgent } from "../../agents/agent.ts";
import { AGENTS } from "../../agents/agents.ts";
import { readInstalls } from "../../agents/installs.ts";
import { readSettings, settingsLevels } from "../../agents/settings-files.ts";
import { defaultConfig, loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { visible } from "../../base/visible.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { type Diagnosis, fail, ok } from "../setup/doctor/diagnosis.ts";
import { checkEntries, type Examination } from "../setup/doctor/entries.ts";
import { checkFileModes, checkRules, checkVariableNames } from "../setup/doctor/home.ts";
import { checkService } from "../setup/doctor/service.ts";
import { checkSettingsFile } from "../setup/doctor/settings.ts";
import { findHandlers } from "../setup/entries.ts";

export const command = reportingCommand("doctor")
  .description("prove that the hook fires and that approvals can reach you")
  .option("--project <dir>", "the project whose settings to check too", ".")
  .action(async ({ project }: { project: string }) => {
    const findings = await examine(homeOf(command), resolve(project));
    const ok = findings.every(({ status }) => status !== "fail");
    report(command, { ok, findings }, () => visible(findings.map(asText).join("\n")));
    if (!ok) process.exitCode = 1;
  });

function asText({ status, message, fix }: Diagnosis): string {
  return `${status.padEnd(6)}${message}${fix ? `\n      ${fix}` : ""}`;
}

/** Checks all that stands between an agent in `project` and the owner's phone. */
async function examine(home: Home, project: string): Promise<Diagnosis[]> {
  let config = defaultConfig();
  const findings = await orFailure(() => {
    config = loadConfig(home);
    return [ok(`The policy loads, with the ${config.profile} profile.`), ...checkRules(home, config, project)];
  });
  findings.push(...(await orFailure(() => checkVariableNames(home))));

  const exam = { home, project, timeoutSeconds: config.timeoutSeconds };
  const hooks = (await Promise.all(AGENTS.map((agent) => orFailure(() => checkAgent(exam, agent))))).flat();
  if (hooks.length === 0) hooks.push(fail("The hook is not installed for any agent here.", "Run `tapgate install`."));

  return [...findings, ...hooks, ...(await orFailure(() => checkService(home))), ...checkFileModes(home)];
}

/** Nothing, for an agent that the gate was never installed in. */
function checkAgent(exam: Examination, agent: InstallableAgent): Diagnosis[] {
  const installed = Object.entries(readInstalls(exam.home.dir))
    .filter(([file, install]) => install.host === agent.name && existsSync(file))
    .map(([file]) => file);
  const levels = settingsLevels(agent.settings, exam.project);
  const holdsEntry = (file: string) => findHandlers(readSettings(agent.settings, file).value).length > 0;
  const withEntries = [...new Set([...levels.filter(holdsEntry), ...installed])];
  if (withEntries.length === 0) return [];
  return [
    ...[...new Set([...levels, ...installed])].flatMap((file) => checkSettingsFile(agent, file)),
    ...withEntries.flatMap((file) => checkEntries(exam, agent, file)),
  ];
}

/** A file that cannot be read is one more finding, and the other checks go on. */
async function orFailure(check: () => Diagnosis[] | Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof UserError) return [fail(error.message, "Mend that, then run `tapgate doctor` again.")];
    throw error;
  }
}
