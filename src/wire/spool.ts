import { closeSync, existsSync, fstatSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Home, makePrivateFolder, PRIVATE_FILE } from "../base/config/home.ts";
import { codeOf } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { jsonLine } from "../base/json-line.ts";
import { openForAppending } from "../base/regular-file.ts";
import { bounded } from "./event-size.ts";
import type { AuditEvent } from "./events.ts";

const SPOOL_CAP_BYTES = 64 * 1024 * 1024;
const OPEN_FILE = "events.jsonl";
const SEALED_PREFIX = "sealed-";

/** The session in which `doctor` tries the hook. No agent made those calls, so stats leave them out. */
export const PROBE_SESSION = "tapgate-doctor";

/** Appends one event, cut to size. Throws where the spool is full or cannot be written. */
export function appendToSpool(home: Home, event: AuditEvent): void {
  const path = join(home.spool, OPEN_FILE);
  if (!existsSync(home.spool)) makePrivateFolder(home.spool);
  const file = openForAppending(path, PRIVATE_FILE);
  try {
    const { size, ino } = fstatSync(file);
    if (size >= SPOOL_CAP_BYTES) throw new Error(`the spool in ${home.spool} is full; start the service to empty it`);
    // The leading newline keeps a line that a crash tore from spoiling this one.
    let lines = `\n${jsonLine(bounded(event))}`;
    if (size + Buffer.byteLength(lines) >= SPOOL_CAP_BYTES) lines += jsonLine(capNotice());
    writeFileSync(file, lines);
    // A reader may have sealed and read the file since we opened it. The log drops the copy, if it is one.
    if (statSync(path, { throwIfNoEntry: false })?.ino !== ino) appendToSpool(home, event);
  } finally {
    closeSync(file);
  }
}

/**
 * Files of JSON lines that are ready to be read, oldest first. Delete each once its events are safe elsewhere.
 * The open file is sealed only when no older one waits, so that the cap bounds the whole spool.
 */
export function sealSpool(home: Home): string[] {
  if (!existsSync(home.spool)) return [];
  const waiting = readdirSync(home.spool).filter((name) => name.startsWith(SEALED_PREFIX));
  if (waiting.length > 0) return waiting.sort().map((name) => join(home.spool, name));
  const sealed = join(home.spool, `${SEALED_PREFIX}${newId()}.jsonl`);
  try {
    renameSync(join(home.spool, OPEN_FILE), sealed);
    return [sealed];
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

function capNotice(): AuditEvent {
  const message = "The spool reached its size cap. Local decisions from then until it was emptied are not on record.";
  return { id: newId(), at: Date.now(), type: "notice", message };
}
