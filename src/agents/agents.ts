import { UserError } from "../base/errors.ts";
import type { AgentEvent, InstallableHost } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";

export const HOSTS = [claude, droid, codex, gemini, copilot];

export function findHost(name: string): InstallableHost {
  const host = HOSTS.find((each) => each.name === name);
  if (host) return host;
  throw new UserError(`Unknown host "${name}". Choose one of: ${HOSTS.map((each) => each.name).join(", ")}.`);
}

/** To the wrong host another's shell is an unknown tool, and the gate would have no opinion on any command. */
export function refuseForeignShell(event: AgentEvent): void {
  if (event.type !== "before-tool" || event.tool.kind !== "other") return;
  const { name } = event.tool;
  const runsCommands = ({ settings }: InstallableHost) => settings.subscriptions[0].matcher?.split("|")[0] === name;
  const owner = HOSTS.find(runsCommands);
  if (owner)
    throw new UserError(`${name} is another agent's tool. Give the hook its flag, such as --host ${owner.name}.`);
}
