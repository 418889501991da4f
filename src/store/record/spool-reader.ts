import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { identityOf } from "../../base/config/identity.ts";
import { attempt, codeOf, UserError } from "../../base/errors.ts";
import { removeOlder } from "../../base/old-files.ts";
import type { AuditEvent } from "../../wire/events.ts";
import { spooledEvent } from "../../wire/protocol.ts";
import { sealSpool } from "../../wire/spool.ts";
import { EventStore } from "./event-store.ts";

/** Small enough that a tap's write never waits long for the lock. */
const BATCH_CHARACTERS = 256 * 1024;

/** Moves the hook's events into the log. Processes may do it at once: the log ignores what it already has. */
export async function drainSpool(home: Home, log: EventStore): Promise<void> {
  // These events belong to the service on the other machine.
  if (existsSync(home.remote)) return;
  // Where an interrupted drain left sealed files, the first round takes those and the second the open one.
  for (let round = 0; round < 2; round++) {
    for (const path of sealSpool(home)) await drainFile(home, log, path);
  }
}

/** Opens the home's log, brought up to date with the spool, for the length of `work`. */
export async function withLog<Result>(home: Home, work: (log: EventStore) => Promise<Result>): Promise<Result> {
  if (existsSync(home.remote) && !existsSync(home.database)) {
    throw new UserError("This machine reports to a service on another, which keeps the record. Run this there.");
  }
  const log = await EventStore.open(home.database, { machine: identityOf(home).name });
  try {
    await drainSpool(home, log);
    return await work(log);
  } finally {
    await log.close();
  }
}

async function drainFile(home: Home, log: EventStore, path: string): Promise<void> {
  const file = await open(path).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  // Another process has finished it.
  if (!file) return;
  try {
    await recordLines(home, log, file.readLines());
  } finally {
    await file.close();
  }
  await rm(path, { force: true });
}

/** Records a spool's lines as they arrive. One that cannot be read is set aside, and does not hold up the others. */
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
  const parsed = lines.map((line) => attempt(() => spooledEvent.parse(JSON.parse(line))));
  const events = parsed.filter((event) => event !== undefined);
  const damaged = lines.filter((_, index) => !parsed[index]);
  if (damaged.length > 0) events.push(setAside(home, damaged));
  await log.appendAll(events, machine);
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
