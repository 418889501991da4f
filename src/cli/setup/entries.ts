import type { AgentSettings, InstallableAgent, Subscription } from "../../agents/agent.ts";
import { valueAt } from "../../agents/settings-files.ts";
import type { Home } from "../../base/config/home.ts";
import type { JsonPath } from "../../base/config/json-edit.ts";
import { entryCommand } from "./entry-command.ts";

/** Room in the entry, so that raising `timeoutSeconds` up to the default needs no new install. */
const LEAST_WAIT_SECONDS = 3600;
/** 23 days, which is about as long as an agent's timer can be. On a Mac that timer counts a sleep. */
export const AGENT_TIMEOUT_SECONDS = 2_000_000;

/** One of tapgate's commands in an agent's settings. */
export interface Handler {
  path: JsonPath;
  command: string;
  fields: Record<string, unknown>;
}

/** What install adds to each of an agent's events. */
export function entriesFor(agent: InstallableAgent, home: Home, timeoutSeconds: number, portable = false) {
  const perSecond = agent.settings.timeout?.perSecond ?? 1;
  return agent.settings.subscriptions.map((subscription) => {
    const { wait, timeout } = limitsFor(subscription, timeoutSeconds);
    const command = entryCommand(home, { agent: agent.name, waitSeconds: wait, subscription, portable });
    const entry: object = JSON.parse(JSON.stringify(agent.settings.entry(command, timeout * perSecond, subscription)));
    return { ...subscription, command, entry };
  });
}

/** Every agent runs the command when a hook times out, so only ours may ever run out. */
function limitsFor({ role }: Subscription, timeoutSeconds: number) {
  if (role === "decides") return { wait: 15, timeout: AGENT_TIMEOUT_SECONDS };
  if (role === "records") return { wait: 5, timeout: 10 };
  return { wait: Math.max(Math.ceil(timeoutSeconds), LEAST_WAIT_SECONDS), timeout: AGENT_TIMEOUT_SECONDS };
}

export function missingKeys({ requiredKeys = {} }: AgentSettings, value: unknown): [string, unknown][] {
  return Object.entries(requiredKeys).filter(([key]) => valueAt(value, [key]) === undefined);
}

/** Finds tapgate's commands at any depth, since one pasted by hand may be in the wrong place. */
export function findHandlers(value: unknown, path: JsonPath = []): Handler[] {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => findHandlers(item, [...path, index]));
  const fields: Handler["fields"] = { ...value };
  const command = fields.command ?? fields.bash;
  if (typeof command === "string" && isOurs(command)) return [{ path, command, fields }];
  return Object.entries(fields).flatMap(([key, child]) => findHandlers(child, [...path, key]));
}

function isOurs(command: string): boolean {
  return /\/hook\.cjs\b/.test(command) && /tapgate[^/]*\/(dist\/)?hook\.cjs| --max-wait\b/.test(command);
}
