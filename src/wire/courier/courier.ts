// The courier reports on one machine, and carries out the service's orders there.
// The service calls it directly for its own machine. On a joined one it is a process, which `runCourier` drives.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { attempt, messageOf } from "../../base/errors.ts";
import { listed } from "../../undo/checkpoints.ts";
import { serviceClient } from "../client.ts";
import { agentStatus, liveSessions, removeOldSessions } from "../session-folder.ts";
import { deliverSpool } from "../spool-delivery.ts";
import { deliverMessage } from "./deliver.ts";
import type { CourierReport, MachineReport, Order, Reply } from "./orders.ts";
import { removePidFile, renewPidFile } from "./pid-file.ts";
import { removeOldSentFiles } from "./sent-files.ts";
import { applyStops, readStops } from "./stops.ts";

const TICK_MS = 250;
const RETRY_MS = 2000;
const CALL_MS = 15_000;
const PRUNE_MS = 3600_000;
/** After the last change that was saved. The owner may want to see or undo it in the morning. */
const STAY_MS = 12 * 3600_000;

/** `programs` is the folder of the hook's built files. */
export async function carryOut(home: Home, order: Order, programs: string): Promise<Reply> {
  try {
    switch (order.type) {
      case "stops":
        applyStops(home, order.stops);
        return { state: "done", result: "applied" };
      case "message":
        return { state: "done", result: await deliverMessage(home, order.session, order.text, order.file) };
      default: {
        const args = [join(programs, "work.cjs"), home.dir, JSON.stringify(order)];
        return JSON.parse((await promisify(execFile)(process.execPath, args, { maxBuffer: Infinity })).stdout);
      }
    }
  } catch (error) {
    return { state: "failed", cause: messageOf(error) };
  }
}

export async function reportOn(home: Home): Promise<MachineReport> {
  const notes = await liveSessions(home);
  const activity = notes.flatMap((note) => {
    const { status } = agentStatus(note);
    return status === "idle" || status === "busy" || status === "waiting" ? [[note.session, status] as const] : [];
  });
  const stops = await readStops(home).catch(() => undefined);
  const report = { live: notes.map(({ session }) => session), activity: Object.fromEntries(activity), stops };
  try {
    return { ...report, hasPlugins: loadConfig(home).plugins.length > 0 };
  } catch (error) {
    return { ...report, hasPlugins: false, configFault: messageOf(error) };
  }
}

/** Resolves once nothing here needs it, the machine has left the service, or another courier has taken over. */
export async function runCourier(home: Home, programs: string): Promise<void> {
  function prune(): void {
    for (const removeOld of [removeOldSessions, removeOldSentFiles]) attempt(() => removeOld(home, Date.now()));
  }
  prune();
  setInterval(prune, PRUNE_MS).unref();

  let sending: Promise<void> | undefined;
  /** A call during a round joins that round. */
  function sendSpool(): Promise<void> {
    sending ??= sendOnce(home).finally(() => {
      sending = undefined;
    });
    return sending;
  }
  async function keepSending(): Promise<void> {
    while (existsSync(home.remote) && renewPidFile(home)) {
      void sendSpool();
      await sleep(TICK_MS);
    }
  }
  await Promise.race([keepSending(), takeOrders(home, programs, sendSpool)]);
}

async function sendOnce(home: Home): Promise<void> {
  const deliver = (lines: string, signal?: AbortSignal) => serviceClient(home).deliver(lines, signal);
  const { state } = await deliverSpool(home, { deliver }, AbortSignal.timeout(CALL_MS));
  if (state === "failed") await sleep(RETRY_MS);
}

async function takeOrders(home: Home, programs: string, sendSpool: () => Promise<void>): Promise<void> {
  let replies: CourierReport["replies"] = [];
  let leaveAt: number | undefined;
  for (;;) {
    const report = await reportOn(home);
    leaveAt = report.live.length > 0 ? undefined : (leaveAt ?? lastSavedAt(home) + STAY_MS);
    const stays = leaveAt === undefined || Date.now() < leaveAt;
    // A session's last words must arrive before the news that it is gone.
    await sendSpool();
    try {
      const orders = await serviceClient(home).takeOrders({ ...report, replies, stays }, AbortSignal.timeout(CALL_MS));
      // The machine may have left the service meanwhile, and nothing would lift a stop then.
      if (!existsSync(home.remote)) return;
      replies = await Promise.all(
        orders.map(async ({ id, order }) => ({ id, reply: await carryOut(home, order, programs) })),
      );
      // The service waits for their results, even if nothing else is left to do here.
      if (orders.some(({ order }) => order.type !== "stops")) continue;
      await sleep(TICK_MS);
    } catch {
      await sleep(RETRY_MS);
    }
    if (stays) continue;
    await sendSpool();
    // A hook that has just found this courier running relies on it, so the last look comes after the file has gone.
    removePidFile(home);
    if ((await liveSessions(home)).length === 0) return;
  }
}

function lastSavedAt(home: Home): number {
  return listed(home).find(({ kind }) => kind === "call")?.at ?? 0;
}
