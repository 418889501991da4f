import { UserError } from "../base/errors.ts";
import type { AgentEvent, InstallableAgent } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";

export const AGENTS = [claude, droid, codex, gemini, copilot];

export function findAgent(name: string): InstallableAgent {
  const agent = AGENTS.find((each) => each.name === name);
  if (agent) return agent;
  throw new UserError(
    `Unknown agent "${name}" after --host. Choose one of: ${AGENTS.map((each) => each.name).join(", ")}.`,
  );
}

/** With the wrong `--host`, the shell would be an unknown tool, and every command would pass unjudged. */
export function refuseForeignShell(event: AgentEvent): void {
  if (event.type !== "before-tool" || event.tool.kind !== "other") return;
  const { name } = event.tool;
  const owner = AGENTS.find(({ settings }) => settings.shellTool === name);
  if (owner)
    throw new UserError(`${name} is another agent's tool. Give the hook its flag, such as --host ${owner.name}.`);
}
