import { UserError } from "../base/errors.ts";
import type { AgentEvent, InstallableAgent } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor, isFromCursor } from "./cursor.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode/opencode.ts";

export const AGENTS = [claude, droid, codex, gemini, copilot, cursor, opencode];

export function findAgent(name: string): InstallableAgent {
  const agent = AGENTS.find((each) => each.name === name);
  if (agent) return agent;
  throw new UserError(
    `Unknown agent "${name}" after --host. Choose one of: ${AGENTS.map((each) => each.name).join(", ")}.`,
  );
}

/** Who is calling through the entry of `installedFor`. Cursor runs Claude Code's entries too. */
export function callerOf(installedFor: InstallableAgent, payload: unknown): InstallableAgent {
  return installedFor === claude && isFromCursor(payload) ? cursor : installedFor;
}

/** With the wrong `--host`, the shell would be an unknown tool, and every command would pass unjudged. */
export function refuseForeignShell(event: AgentEvent): void {
  if (event.type !== "before-tool" || event.tool.kind !== "other") return;
  const { name } = event.tool;
  const owner = AGENTS.find(({ settings }) => settings.shellTool === name);
  if (owner)
    throw new UserError(`${name} is another agent's tool. Give the hook its flag, such as --host ${owner.name}.`);
}
