// The hook leaves each session event in a file, so that no agent waits for the service, and none is lost to a restart.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readJsonFile } from "../../base/config/json-file.ts";
import { attempt } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { SessionEvent } from "../sessions.ts";

/** Beyond this the oldest go, for a home whose service never runs. */
const MAX_EVENTS = 200;

export function queueSessionEvent(home: Home, event: SessionEvent): void {
  writePrivateFile(join(home.outbox, `${newId()}.json`), JSON.stringify(event));
  for (const file of queuedFiles(home).slice(0, -MAX_EVENTS)) rmSync(file, { force: true });
}

/** Hands over the queued events, oldest first. One that `handle` rejects stays, with all after it. Never run two at once. */
export async function drainSessionEvents(home: Home, handle: (event: SessionEvent) => Promise<void>): Promise<void> {
  for (const file of queuedFiles(home)) {
    const event = await readEvent(file);
    if (event) await handle(event);
    rmSync(file, { force: true });
  }
}

function queuedFiles(home: Home): string[] {
  const names = existsSync(home.outbox) ? readdirSync(home.outbox) : [];
  return names
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => join(home.outbox, name));
}

/** A damaged file must not hold up those behind it. */
async function readEvent(file: string): Promise<SessionEvent | undefined> {
  const { sessionEvent } = await import("../sessions.ts");
  return attempt(() => readJsonFile(file, sessionEvent));
}
