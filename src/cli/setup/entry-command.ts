import { homedir } from "node:os";
import { dirname, relative } from "node:path";
import { quote } from "shell-quote";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { lastingNodePath, nodeInHome } from "./node-path.ts";

interface Entry {
  agent: string;
  waitSeconds: number;
  /** Whether a failure must stop what the agent is doing. */
  blocks: boolean;
  /** Its paths start at `~`, so that the same line serves every machine. */
  portable: boolean;
}

/** The shell line that starts the hook. It runs nothing from PATH, which a repository can set. */
export function entryCommand(home: Home, { agent, waitSeconds, blocks, portable }: Entry): string {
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
