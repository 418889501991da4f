import { Command } from "commander";
import { AGENTS, findAgent } from "../../agents/agents.ts";
import { VERSION } from "../../base/version.ts";
import { homeOf } from "../command.ts";
import { describeSending, type InstallOptions, installHook, uninstallHook } from "../setup/install.ts";

const AGENT_HELP = `the agent: ${AGENTS.map(({ name }) => name).join(", ")}`;
const PROJECT_HELP = "edit this project's settings instead of your own";

export const installCommand = new Command("install")
  .description("add the hook to an agent's settings")
  .option("--host <name>", AGENT_HELP, "claude")
  .option("--project <dir>", PROJECT_HELP)
  .option("--portable", "write entries that work on every machine that shares the settings file")
  .option("--no-portable", "go back to this machine's own paths")
  .action(({ host: name, project, portable }: InstallOptions & { host: string }) => {
    const agent = findAgent(name);
    const { file, changed, hook, warnings } = installHook(homeOf(installCommand), agent, { project, portable });
    const place = `for ${agent.settings.title} in ${file}`;
    if (changed || hook === "new") console.log(`Installed ${place}.`);
    else if (hook === "replaced") console.log(`Updated the hook to ${VERSION} ${place}.`);
    else console.log(`Already installed ${place}.`);
    for (const line of describeSending(homeOf(installCommand), agent)) console.log(line);
    if (project) console.log("The entries name paths on this machine, so keep them out of commits.");
    console.log("Start a new session of the agent, and run `tapgate doctor` to check the gate.");
    for (const warning of warnings) console.error(`Warning: ${warning}`);
  });

export const uninstallCommand = new Command("uninstall")
  .description("remove the hook from an agent's settings")
  .option("--host <name>", AGENT_HELP, "claude")
  .option("--project <dir>", PROJECT_HELP)
  .action(({ host, project }: { host: string; project?: string }) => {
    const { file, changed } = uninstallHook(homeOf(uninstallCommand), findAgent(host), project);
    console.log(changed ? `Removed the hook from ${file}.` : `The hook is not in ${file}.`);
  });

export const setupCommand = new Command("setup")
  .description("pair your phone, choose a profile and install the hook")
  .action(async () => {
    const { runSetup } = await import("../setup/wizard/wizard.ts");
    await runSetup(homeOf(setupCommand));
  });
