import { homedir } from "node:os";
import { join } from "node:path";
import { judgeCommand } from "../../policy/engine/judge.ts";
import type { Policy } from "../../policy/engine/weigh.ts";
import { machineFacts } from "../../policy/facts/machine-facts.ts";
import type { Verdict } from "../../policy/verdict.ts";

/** Tries rules on a command under `relaxed`, in an empty project, so that no script of today's decides the answer. */
export function tryRules(command: string, rules: Partial<Pick<Policy, "allow" | "deny" | "soften">>): Verdict {
  const policy: Policy = { profile: "relaxed", allow: [], allowInProject: [], ask: [], deny: [], soften: [], ...rules };
  const [userHome, project] = [homedir(), join(homedir(), "a project that does not exist")];
  return judgeCommand(
    command,
    project,
    policy,
    machineFacts({ gateHome: join(userHome, ".tapgate"), userHome, project }),
  );
}
