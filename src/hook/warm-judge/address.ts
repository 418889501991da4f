// Each agent process has a file in the home that says where its judge listens. A judge lives while that file names it.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { AgentEvent } from "../../agents/agent.ts";
import { loadConfig } from "../../base/config/config.ts";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { removeOlder } from "../../base/old-files.ts";
import { inspectProcess, isShell } from "../../base/processes.ts";
import { PROBE_SESSION } from "../../wire/spool.ts";

/** A judge that cannot be reached, as by a bash without /dev/tcp, is replaced at most this often. */
const RESTART_MS = 30_000;
const KEEP_MS = 24 * 3600_000;
const BEFORE_CALLS: AgentEvent["type"][] = ["session-start", "turn-start", "before-tool"];

export const addressFile = (home: Home, agentPid: number) => join(home.judges, String(agentPid));

/** A plugin may act before anyone knows that the call must wait, and its process costs more than a judge saves. */
export function needsColdHook(home: Home): boolean {
  return loadConfig(home).plugins.length > 0;
}

/** The cold hook calls this where the relay found no judge. */
export async function startJudge(home: Home, agentPid: number, { type, session }: AgentEvent): Promise<void> {
  if (!BEFORE_CALLS.includes(type) || session === PROBE_SESSION || needsColdHook(home)) return;
  const file = addressFile(home, agentPid);
  const lastStart = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - lastStart) < RESTART_MS) return;
  // A shell between the agent and its entry lasts for one call.
  const agent = await inspectProcess(agentPid);
  if (!agent || isShell(agent)) return;

  writePrivateFile(file, "");
  const args = [home.hook, "--judge", home.dir, String(agentPid)];
  const { spawn } = await import("node:child_process");
  spawn(process.execPath, args, { cwd: "/", detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
  removeOlder(home.judges, /./, Date.now() - KEEP_MS);
}
