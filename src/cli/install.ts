import { Command } from "commander";
import { findHost, HOSTS } from "../hosts/hosts.ts";
import { installHook } from "../setup/install.ts";
import { homeOf } from "./command.ts";

export const command = new Command("install")
  .description("add the hook to an agent's settings")
  .option("--host <name>", `the agent: ${HOSTS.map(({ name }) => name).join(", ")}`, "claude")
  .option("--project <dir>", "edit this project's settings instead of your own")
  .action(({ host: name, project }: { host: string; project?: string }) => {
    const host = findHost(name);
    const { file, changed, warnings } = installHook(homeOf(command), host, project);
    console.log(`${changed ? "Installed" : "Already installed"} for ${host.settings.title} in ${file}.`);
    if (project) console.log("The entries name paths on this machine, so keep them out of commits.");
    console.log("Start a new session of the agent, and run `tapgate doctor` to check the gate.");
    for (const warning of warnings) console.error(`Warning: ${warning}`);
  });
