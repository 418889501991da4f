import { join } from "node:path";
import type { AgentEvent } from "../agents/agent.ts";
import type { Home } from "../base/config/home.ts";
import { skipShells } from "../base/processes.ts";
import { courierOnDuty, putOnDuty } from "../wire/courier/duty.ts";
import { readNote, writeNote } from "../wire/courier/notes.ts";

/** On a joined machine, only the courier hears of stops and messages. This starts it unless it runs. */
export async function keepInTouch({ session }: AgentEvent, home: Home): Promise<void> {
  try {
    // The courier stays only for sessions with a note, and this one may have started before the hook was installed.
    if (!readNote(home, session)) writeNote(home, { session, state: "idle", agent: await skipShells(process.ppid) });
    if (courierOnDuty(home) === undefined) await startCourier(home);
  } catch {
    // A verdict does not depend on it, and the next event tries again.
  }
}

async function startCourier(home: Home): Promise<void> {
  const { spawn } = await import("node:child_process");
  const program = join(import.meta.dirname, "hook", "courier.cjs");
  // It serves every session, so it keeps neither this one's secrets nor what its repository has set.
  const env = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };
  const child = spawn(process.execPath, [program, home.dir], { cwd: "/", env, detached: true, stdio: "ignore" });
  child.on("error", () => {}).unref();
  if (child.pid) putOnDuty(home, child.pid);
}
