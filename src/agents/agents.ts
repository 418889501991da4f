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

/** To the wrong agent another's shell is an unknown tool, and the gate would have no opinion on any command. */
export function refuseForeignShell(event: AgentEvent): void {
  if (event.type !== "before-tool" || event.tool.kind !== "other") return;
  const { name } = event.tool;
  const runsCommands = ({ settings }: InstallableAgent) => settings.subscriptions[0].matcher?.split("|")[0] === name;
  const owner = AGENTS.find(runsCommands);
  if (owner)
    throw new UserError(`${name} is another agent's tool. Give the hook its flag, such as --host ${owner.name}.`);
}
