import { loadConfig, PROFILES, type Profile } from "../../base/config/config.ts";
import { setProfile } from "../../base/config/edit-config.ts";
import { UserError } from "../../base/errors.ts";
import type { Core } from "../core.ts";
import { type Button, textView, type View } from "../view/blocks.ts";
import type { CommandSet } from "./command.ts";

const APPROVES: Record<Profile, string> = {
  readonly: "only commands that read",
  standard: "reading, and the project's tests, builds and linters",
  relaxed:
    "all that can be undone: also edits, commits, the agent's own scripts and clean-up, and committed dependencies",
};

function profileNamed(name: string): Profile {
  const profile = PROFILES.find((each) => each === name.toLowerCase());
  if (profile) return profile;
  throw new UserError(`The profiles are ${PROFILES.join(", ")}.`);
}

/** Shows the profile of the service's machine, and changes it after a confirming tap. */
export function profileCommand({ home, recordNotice }: Pick<Core, "home" | "recordNotice">): CommandSet {
  const describe = (profile: Profile) => `${profile}, which approves ${APPROVES[profile]}`;

  function current(): View {
    const { profile } = loadConfig(home);
    const others = PROFILES.filter((each) => each !== profile);
    const buttons = others.map((label): Button => ({ label, action: "run", subject: `profile ${label}` }));
    return textView(`The profile on the service's machine is ${describe(profile)}.`, [buttons]);
  }

  function confirmation(profile: Profile): View {
    const button: Button = { label: `Confirm: switch to ${profile}`, action: "profile", subject: profile };
    return textView(`Switch the service's machine to ${describe(profile)}?`, [[button]]);
  }

  return {
    commands: [
      {
        name: "profile",
        description: "What runs without asking",
        usage: `[${PROFILES.join("|")}]`,
        run: async (name) => (name ? confirmation(profileNamed(name)) : current()),
      },
    ],
    actions: {
      async profile(name, by) {
        setProfile(home, profileNamed(name));
        recordNotice(`${by} set the profile to ${name}`);
        return { toast: `The profile is now ${name}.`, replace: current() };
      },
    },
  };
}
