import type { AgentEvent } from "../../agents/agent.ts";
import { currentBranch, findProject } from "../../policy/facts/project.ts";
import type { Origin } from "../../wire/events.ts";

export function originOf({ agent, session, subagent, startDir, cwd }: AgentEvent): Origin {
  return {
    agent,
    session,
    subagent: subagent && [subagent.type, subagent.id?.slice(0, 8)].filter(Boolean).join(" "),
    project: findProject(startDir) ?? startDir,
    branch: currentBranch(cwd),
  };
}
