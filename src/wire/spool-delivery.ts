import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";
import { attempt, codeOf, messageOf } from "../base/errors.ts";
import { jsonLine } from "../base/json-line.ts";
import { readRegularFile } from "../base/regular-file.ts";
import type { ServiceClient } from "./client.ts";
import { bounded, cutMiddle, MAX_EVENT_BYTES } from "./event-size.ts";
import { auditEvent } from "./events.ts";
import { migrateHome } from "./migrate-home.ts";
import { sealSpool } from "./spool.ts";

/** Batches start small, so that even a slow link gets one through, and double while they arrive. */
const FIRST_BATCH_BYTES = 16 * 1024;
/** Well within the megabyte that proxies take by default. */
const LARGEST_BATCH_BYTES = 256 * 1024;

/** How far the service has one sealed file, and why the last attempt got no further. */
const progressSchema = z.object({ file: z.string(), sentBytes: z.number(), fault: z.optional(z.string()) });
type Progress = z.output<typeof progressSchema>;

/** `warning` is for the person at the agent. */
export type SpoolDelivery = { state: "done" | "unfinished" } | { state: "failed"; warning: string };

/** Hands a joined machine's spool to the service, from where the last attempt stopped. */
export async function deliverSpool(
  home: Home,
  client: Pick<ServiceClient, "deliver">,
  signal: AbortSignal,
): Promise<SpoolDelivery> {
  let progress = readProgress(home);
  let delivered = 0;

  async function deliverFile(path: string): Promise<void> {
    const file = basename(path);
    const content = readRegularFile(path);
    for (let start = progress.file === file ? progress.sentBytes : 0; start < content.length; ) {
      const batchBytes = Math.min(FIRST_BATCH_BYTES * 2 ** delivered, LARGEST_BATCH_BYTES);
      const end = content.indexOf("\n", start + batchBytes) + 1 || content.length;
      await client.deliver(content.toString("utf8", start, end).split("\n").map(boundedLine).join("\n"), signal);
      delivered++;
      start = end;
      progress = { file, sentBytes: end };
      keepProgress(home, progress);
    }
    rmSync(path, { force: true });
  }

  try {
    migrateHome(home);
    // The first round may find only what an earlier attempt sealed.
    for (let round = 0; round < 2; round++) {
      for (const path of sealSpool(home)) await deliverFile(path);
    }
    rmSync(progressFile(home), { force: true });
    return { state: "done" };
  } catch (error) {
    const finishedByAnother = codeOf(error) === "ENOENT";
    if (finishedByAnother || (signal.aborted && delivered > 0)) return { state: "unfinished" };
    const fault = signal.aborted ? "The service did not take them in time." : messageOf(error);
    keepProgress(home, { ...progress, fault });
    return { state: "failed", warning: `tapgate could not deliver this machine's records, and keeps them. ${fault}` };
  }
}

/** What a joined machine has yet to deliver, and why its last attempt failed, if it did. */
export function backlogOf(home: Home): { bytes: number; fault?: string } {
  const { file, sentBytes, fault } = readProgress(home);
  const names = existsSync(home.spool) ? readdirSync(home.spool).filter((name) => name.endsWith(".jsonl")) : [];
  const unsent = (name: string) => statSync(join(home.spool, name)).size - (name === file ? sentBytes : 0);
  return { bytes: names.reduce((sum, name) => sum + unsent(name), 0), fault };
}

/** Format 1 spooled events of any size. What is no event still goes, for the service to set aside and report. */
function boundedLine(line: string): string {
  if (Buffer.byteLength(line) <= MAX_EVENT_BYTES) return line;
  try {
    return jsonLine(bounded(auditEvent.parse(JSON.parse(line))));
  } catch {
    return cutMiddle(line, FIRST_BATCH_BYTES);
  }
}

function progressFile(home: Home): string {
  return join(home.spool, "delivery.json");
}

// Progress that cannot be read or kept costs only a repeat: the service ignores the entries that it already has.
function readProgress(home: Home): Progress {
  return attempt(() => readJsonFile(progressFile(home), progressSchema)) ?? { file: "", sentBytes: 0 };
}

function keepProgress(home: Home, progress: Progress): void {
  attempt(() => writePrivateFile(progressFile(home), JSON.stringify(progress)));
}
