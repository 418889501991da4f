import type { InstallableHost, Subscription } from "../../agents/agent.ts";
import { failsClosed } from "../../agents/settings-files.ts";
import type { Home } from "../../base/config/home.ts";
import type { JsonPath } from "../../base/config/json-edit.ts";
import { entryCommand } from "./entry-command.ts";

/** Room in the entry, so that raising `timeoutSeconds` up to the default needs no new install. */
const LEAST_WAIT_SECONDS = 3600;

/** One of tapgate's commands in an agent's settings. */
export interface Handler {
  path: JsonPath;
  command: string;
  fields: Record<string, unknown>;
}

/** What install adds to each of a host's events. */
export function entriesFor(host: InstallableHost, home: Home, timeoutSeconds: number, portable = false) {
  const perSecond = host.settings.timeout?.perSecond ?? 1;
  return host.settings.subscriptions.map((subscription) => {
    const { wait, timeout } = limitsFor(subscription, timeoutSeconds);
    const blocks = failsClosed(subscription);
    const command = entryCommand(home, { host: host.name, waitSeconds: wait, blocks, portable });
    const entry: object = JSON.parse(JSON.stringify(host.settings.entry(command, timeout * perSecond, subscription)));
    return { ...subscription, command, entry };
  });
}

/** Every host runs the command when a hook times out, so ours gives up well before. */
function limitsFor({ role }: Subscription, timeoutSeconds: number) {
  if (role === "decides") return { wait: 15, timeout: 30 };
  if (role === "records") return { wait: 5, timeout: 10 };
  const wait = Math.max(Math.ceil(timeoutSeconds), LEAST_WAIT_SECONDS);
  return { wait, timeout: wait + 100 };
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
