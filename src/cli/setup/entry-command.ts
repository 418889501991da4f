import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, relative } from "node:path";
import { quote } from "shell-quote";
import type { Subscription } from "../../agents/agent.ts";
import { failsClosed } from "../../agents/settings-files.ts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { lastingNodePath, nodeInHome } from "./node-path.ts";

interface Entry {
  agent: string;
  waitSeconds: number;
  subscription: Subscription;
  /** Its paths start at `~`, so that the same line serves every machine. */
  portable: boolean;
}

/** The shell line that starts the hook. It runs nothing from PATH, which a repository can set. */
export function entryCommand(home: Home, { agent, waitSeconds, subscription, portable }: Entry): string {
  const word = portable ? fromTilde : (path: string) => quote([path]);
  const node = portable ? nodeInHome(home) : lastingNodePath(home);
  const cold = `${word(node)} ${word(home.hook)} --host ${agent} --home ${word(home.dir)} --max-wait ${waitSeconds}`;
  // Under /bin/sh the relay looks for bash itself, which takes a moment longer.
  const shell = !portable && existsSync("/bin/bash") ? "/bin/bash -p" : "/bin/sh";
  // The agent's dialogs and settings are never the warm judge's to answer.
  const triesJudge = subscription.role === "waits" || subscription.role === "records";
  const run = triesJudge ? `NODE_OPTIONS= ${shell} ${word(home.relay)} "$PPID" ${cold}` : `NODE_OPTIONS= ${cold}`;

  const checks = [`[ -x ${word(node)} ]`, `[ -s ${word(home.hook)} ]`];
  // A crash can leave a file empty, and an empty script exits with 0.
  if (triesJudge) checks.push(`[ -s ${word(home.relay)} ]`);
  // A repository can set HOME too, and so lead `~` to its own files. But git cannot give a folder the sticky bit.
  if (portable) checks.push(`[ -k ${word(dirname(node))} ]`, `[ ! -L ${word(dirname(node))} ]`);
  const isInstalled = checks.join(" && ");

  // Agents run the command after any failure but exit 2. On other events, exit 2 would hold up the agent.
  if (!failsClosed(subscription)) return `${isInstalled} && ${run} || true`;
  const missing = `tapgate blocked this because its hook, its relay or Node is missing. Run "tapgate install --host ${agent}" in a terminal.`;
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
