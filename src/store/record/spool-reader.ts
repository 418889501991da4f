import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { identityOf } from "../../base/config/identity.ts";
import { attempt, codeOf, UserError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { removeOlder } from "../../base/old-files.ts";
import type { AuditEvent } from "../../wire/events.ts";
import { migrateHome } from "../../wire/migrate-home.ts";
import { spoolEntry } from "../../wire/protocol.ts";
import { isBacklog, sealSpool } from "../../wire/spool.ts";
import { EventStore } from "./event-store.ts";
import { storeTimings } from "./hook-stats.ts";

/** Small enough that a tap's write never waits long for the lock. */
const BATCH_CHARACTERS = 256 * 1024;
const NEWS_DROPPED =
  "The service had not emptied the spool for a long time. Its records are kept, but not what sessions were doing.";

/** Opens the home's log, brought up to date with the spool, for the length of `work`. */
export async function withLog<Result>(home: Home, work: (log: EventStore) => Promise<Result>): Promise<Result> {
  if (existsSync(home.remote) && !existsSync(home.database)) {
    throw new UserError("This machine reports to a service on another, which keeps the record. Run this there.");
  }
  const log = await EventStore.open(home.database, { machine: identityOf(home).name });
  try {
    await readSpool(home, log);
    return await work(log);
  } finally {
    await log.close();
  }
}

/** Copies the spool's records to the log, from outside the service. The files stay, for their news of sessions. */
export async function readSpool(home: Home, log: EventStore): Promise<void> {
  // These entries belong to the service on the other machine.
  if (existsSync(home.remote)) return;
  migrateHome(home);
  const files = sealSpool(home);
  for (const path of files) await recordLines(home, log, linesOf(path));
  if (!isBacklog(files)) return;

  // Where no service runs, the spool would otherwise fill up and lose records.
  await log.append({ type: "notice", id: newId(), at: Date.now(), message: NEWS_DROPPED });
  for (const path of files) await rm(path, { force: true });
  await readSpool(home, log);
}

/** A file that another process has finished has none. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  const file = await open(path).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  try {
    if (file) yield* file.readLines();
  } finally {
    await file?.close();
  }
}

/** Stores the records and timings among a spool's lines, once. A line that cannot be read is set aside. */
export async function recordLines(
  home: Home,
  log: EventStore,
  lines: AsyncIterable<string> | string[],
  machine?: string,
): Promise<void> {
  let batch: string[] = [];
  let characters = 0;
  for await (const line of lines) {
    if (line.trim()) batch.push(line);
    characters += line.length;
    if (characters < BATCH_CHARACTERS) continue;
    await recordBatch(home, log, batch, machine);
    batch = [];
    characters = 0;
  }
  await recordBatch(home, log, batch, machine);
}

async function recordBatch(home: Home, log: EventStore, lines: string[], machine?: string): Promise<void> {
  const parsed = lines.map((line) => attempt(() => spoolEntry.parse(JSON.parse(line))));
  const entries = parsed.filter((entry) => entry !== undefined);
  const damaged = lines.filter((_, index) => !parsed[index]);
  if (damaged.length > 0) entries.push(setAside(home, damaged));
  const records = entries.filter(({ type }) => !["session", "plugin-start", "timings"].includes(type));
  await log.appendAll(records, machine);
  await storeTimings(log, entries, machine ?? identityOf(home).name);
}

export function removeDamagedLines(home: Home, before: number): void {
  removeOlder(home.spool, /^damaged-/, before);
}

/** The file and its notice are named for their content, so that reading the lines twice reports them once. */
function setAside(home: Home, lines: string[]): AuditEvent {
  const content = `${lines.join("\n")}\n`;
  const id = `damaged-${createHash("sha256").update(content).digest("hex").slice(0, 16)}`;
  const path = join(home.spool, `${id}.txt`);
  writePrivateFile(path, content);
  const message = `Could not read ${lines.length} of the spool's lines. They are kept in ${path}.`;
  return { id, at: Date.now(), type: "notice", message };
}
