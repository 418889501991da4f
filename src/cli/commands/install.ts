import { Command } from "commander";
import { AGENTS, findAgent } from "../../agents/agents.ts";
import { VERSION } from "../../base/version.ts";
import { homeOf } from "../command.ts";
import { type InstallOptions, installHook } from "../setup/install.ts";
import { describeSending } from "../setup/sending.ts";

export const command = new Command("install")
  .description("add the hook to an agent's settings")
  .option("--host <name>", `the agent: ${AGENTS.map(({ name }) => name).join(", ")}`, "claude")
  .option("--project <dir>", "edit this project's settings instead of your own")
  .option("--portable", "write entries that work on every machine that shares the settings file")
  .option("--no-portable", "go back to this machine's own paths")
  .action(({ host: name, project, portable }: InstallOptions & { host: string }) => {
    const agent = findAgent(name);
    const { file, changed, hook, warnings } = installHook(homeOf(command), agent, { project, portable });
    const place = `for ${agent.settings.title} in ${file}`;
    if (changed || hook === "new") console.log(`Installed ${place}.`);
    else if (hook === "replaced") console.log(`Updated the hook to ${VERSION} ${place}.`);
    else console.log(`Already installed ${place}.`);
    for (const line of describeSending(homeOf(command), agent)) console.log(line);
    if (project) console.log("The entries name paths on this machine, so keep them out of commits.");
    console.log("Start a new session of the agent, and run `tapgate doctor` to check the gate.");
    for (const warning of warnings) console.error(`Warning: ${warning}`);
  });
