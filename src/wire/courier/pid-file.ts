// One courier serves a home: the one that its pid file names. Any other sees that, and leaves.
import { rmSync, statSync, utimesSync } from "node:fs";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readRegularFile } from "../../base/regular-file.ts";

/** A courier touches the file far more often. After this long, its pid may be another program's. */
const SILENT_MS = 5000;

export function runningCourier(home: Home): number | undefined {
  try {
    if (Math.abs(Date.now() - statSync(home.courier).mtimeMs) > SILENT_MS) return undefined;
    const pid = Number(readRegularFile(home.courier).toString());
    return pid > 0 && process.kill(pid, 0) ? pid : undefined;
  } catch {
    return undefined;
  }
}

/** `program` is the built courier. One that still runs gives way to it. */
export async function startCourier(home: Home, program: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  // It serves every session, so it keeps neither this one's secrets nor what its repository has set.
  const env = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };
  const child = spawn(process.execPath, [program, home.dir], { cwd: "/", env, detached: true, stdio: "ignore" });
  child.on("error", () => {}).unref();
  if (child.pid) writePrivateFile(home.courier, String(child.pid));
}

/** Shows that this process is still at work. False where another courier has taken over. */
export function renewPidFile(home: Home): boolean {
  const holder = runningCourier(home);
  if (holder === undefined) writePrivateFile(home.courier, String(process.pid));
  else if (holder === process.pid) utimesSync(home.courier, new Date(), new Date());
  else return false;
  return true;
}

export function removePidFile(home: Home): void {
  if (runningCourier(home) === process.pid) rmSync(home.courier, { force: true });
}
