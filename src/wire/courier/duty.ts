// One courier serves a home: the one that its pid file names. Any other sees that, and leaves.
import { rmSync, statSync, utimesSync } from "node:fs";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readRegularFile } from "../../base/regular-file.ts";

/** A courier touches the file far more often. After this long, its pid may be another program's. */
const SILENT_MS = 5000;

export function courierOnDuty(home: Home): number | undefined {
  try {
    if (Math.abs(Date.now() - statSync(home.courier).mtimeMs) > SILENT_MS) return undefined;
    const pid = Number(readRegularFile(home.courier).toString());
    return pid > 0 && process.kill(pid, 0) ? pid : undefined;
  } catch {
    return undefined;
  }
}

export function putOnDuty(home: Home, pid: number): void {
  writePrivateFile(home.courier, String(pid));
}

/** Shows that this process is still at work. False where another courier has taken over. */
export function stayOnDuty(home: Home): boolean {
  const holder = courierOnDuty(home);
  if (holder === undefined) putOnDuty(home, process.pid);
  else if (holder === process.pid) utimesSync(home.courier, new Date(), new Date());
  else return false;
  return true;
}

export function goOffDuty(home: Home): void {
  if (courierOnDuty(home) === process.pid) rmSync(home.courier, { force: true });
}
