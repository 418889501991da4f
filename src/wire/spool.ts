// The one way from a hook to the service for all that needs no answer. No agent waits for it, and no restart loses it.
import { closeSync, existsSync, fstatSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Home, makePrivateFolder, PRIVATE_FILE } from "../base/config/home.ts";
import { codeOf } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { jsonLine } from "../base/json-line.ts";
import { openForAppending } from "../base/regular-file.ts";
import { bounded } from "./event-size.ts";
import type { SpoolEntry } from "./protocol.ts";

const SPOOL_CAP_BYTES = 64 * 1024 * 1024;
const BACKLOG_BYTES = 16 * 1024 * 1024;
const BACKLOG_FILES = 200;
const OPEN_FILE = "events.jsonl";
export const SEALED_PREFIX = "sealed-";

/** The session in which `doctor` tries the hook. No agent made those calls, so stats leave them out. */
export const PROBE_SESSION = "tapgate-doctor";

/** Appends one event, cut to size. Throws where the spool is full or cannot be written. */
export function appendToSpool(home: Home, event: SpoolEntry): void {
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
    // A reader may have sealed and read the file since we opened it. The service drops the copy, if it is one.
    if (statSync(path, { throwIfNoEntry: false })?.ino !== ino) appendToSpool(home, event);
  } finally {
    closeSync(file);
  }
}

/**
 * Files of JSON lines that are ready to be read, oldest first. Delete each once its entries are safe elsewhere.
 * Behind a backlog the open file stays open, so that its cap bounds the whole spool.
 */
export function sealSpool(home: Home): string[] {
  const open = join(home.spool, OPEN_FILE);
  try {
    if (existsSync(open) && !isBacklog(sealedFiles(home))) {
      renameSync(open, join(home.spool, `${SEALED_PREFIX}${newId()}.jsonl`));
    }
  } catch (error) {
    // Another reader has just sealed it.
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return sealedFiles(home);
}

export function isBacklog(files: string[]): boolean {
  const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return files.length >= BACKLOG_FILES || files.reduce((sum, path) => sum + sizeOf(path), 0) >= BACKLOG_BYTES;
}

function sealedFiles(home: Home): string[] {
  const names = existsSync(home.spool) ? readdirSync(home.spool) : [];
  const sealed = names.filter((name) => name.startsWith(SEALED_PREFIX) && name.endsWith(".jsonl"));
  return sealed.sort().map((name) => join(home.spool, name));
}

function capNotice(): SpoolEntry {
  const message =
    "The spool reached its size cap. Local decisions and what sessions did, from then until it was emptied, are lost.";
  return { id: newId(), at: Date.now(), type: "notice", message };
}
