import { Command } from "commander";
import { homeOf } from "../command.ts";
import { runSetup } from "../setup/wizard/wizard.ts";

export const command = new Command("setup")
  .description("pair your phone, choose a profile and install the hook")
  .action(async () => {
    await runSetup(homeOf(command));
  });
