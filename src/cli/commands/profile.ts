import { Argument } from "commander";
import { loadConfig, PROFILES, type Profile } from "../../base/config/config.ts";
import { setProfile } from "../../base/config/edit-config.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { profileTable } from "../rules/describe.ts";

export const command = reportingCommand("profile")
  .description("show what runs without asking, or change it")
  .addArgument(new Argument("[name]", "the profile to switch to").choices(PROFILES))
  .action((name: Profile | undefined) => {
    const home = homeOf(command);
    if (name) setProfile(home, name);
    report(command, { profile: loadConfig(home).profile }, ({ profile }) =>
      name ? `The profile is now ${profile}.` : `The profile is ${profile}.\n\n${profileTable()}`,
    );
  });
