import { Command } from "commander";
import { AGENTS, findAgent } from "../../agents/agents.ts";
import { homeOf } from "../command.ts";
import { uninstallHook } from "../setup/install.ts";

export const command = new Command("uninstall")
  .description("remove the hook from an agent's settings")
  .option("--host <name>", `the agent: ${AGENTS.map(({ name }) => name).join(", ")}`, "claude")
  .option("--project <dir>", "edit this project's settings instead of your own")
  .action(({ host, project }: { host: string; project?: string }) => {
    const { file, changed } = uninstallHook(homeOf(command), findAgent(host), project);
    console.log(changed ? `Removed the hook from ${file}.` : `The hook is not in ${file}.`);
  });
