import { homedir } from "node:os";
import { dirname, relative } from "node:path";
import { quote } from "shell-quote";
import type { AgentSettings, InstallableAgent, Subscription } from "../../agents/agent.ts";
import { failsClosed, valueAt } from "../../agents/settings-files.ts";
import type { Home } from "../../base/config/home.ts";
import type { JsonPath } from "../../base/config/json-edit.ts";
import { UserError } from "../../base/errors.ts";
import { lastingNodePath, nodeInHome } from "./node-path.ts";

/** Room in the entry, so that raising `timeoutSeconds` up to the default needs no new install. */
const LEAST_WAIT_SECONDS = 3600;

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
    const blocks = failsClosed(subscription);
    const command = entryCommand(home, { agent: agent.name, waitSeconds: wait, blocks, portable });
    const entry: object = JSON.parse(JSON.stringify(agent.settings.entry(command, timeout * perSecond, subscription)));
    return { ...subscription, command, entry };
  });
}

/** Every agent runs the command when a hook times out, so ours gives up well before. */
function limitsFor({ role }: Subscription, timeoutSeconds: number) {
  if (role === "decides") return { wait: 15, timeout: 30 };
  if (role === "records") return { wait: 5, timeout: 10 };
  const wait = Math.max(Math.ceil(timeoutSeconds), LEAST_WAIT_SECONDS);
  return { wait, timeout: wait + 100 };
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

interface Entry {
  agent: string;
  waitSeconds: number;
  /** Whether a failure must stop what the agent is doing. */
  blocks: boolean;
  /** Its paths start at `~`, so that the same line serves every machine. */
  portable: boolean;
}

/** The shell line that starts the hook. It runs nothing from PATH, which a repository can set. */
function entryCommand(home: Home, { agent, waitSeconds, blocks, portable }: Entry): string {
  const word = portable ? fromTilde : (path: string) => quote([path]);
  const node = portable ? nodeInHome(home) : lastingNodePath(home);
  const run = `NODE_OPTIONS= ${word(node)} ${word(home.hook)} --host ${agent} --home ${word(home.dir)} --max-wait ${waitSeconds}`;

  const checks = [`[ -x ${word(node)} ]`, `[ -f ${word(home.hook)} ]`];
  // A repository can set HOME too, and so lead `~` to its own files. But git cannot give a folder the sticky bit.
  if (portable) checks.push(`[ -k ${word(dirname(node))} ]`, `[ ! -L ${word(dirname(node))} ]`);
  const isInstalled = checks.join(" && ");

  // Agents run the command after any failure but exit 2. On other events, exit 2 would hold up the agent.
  if (!blocks) return `${isInstalled} && ${run} || true`;
  const missing = `tapgate blocked this because its hook or Node is missing. Run "tapgate install --host ${agent}" in a terminal.`;
  return `${isInstalled} || ! echo '${missing}' >&2 && ${run} || exit 2`;
}

export function isPortable(command: string): boolean {
  return command.includes("[ -k ~/");
}

function fromTilde(path: string): string {
  const below = relative(homedir(), path);
  if (below.startsWith("../") || below === "..") {
    throw new UserError(`A portable entry needs tapgate's home inside ${homedir()}, and ${path} is not.`);
  }
  return `~/${below && quote([below])}`;
}
