import { appendFileSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { type Home, PRIVATE_FILE, writePrivateFile } from "../base/config/home.ts";
import { attempt, UserError } from "../base/errors.ts";

/** The tally grows by a byte for each such block that is copied, so that hooks can count side by side. */
export const TALLY_BLOCK = 16 * 1024;

export const copiesFolder = (home: Home) => join(home.undo, "copies");
export const tallyFile = (home: Home) => join(home.undo, "tally");

/** The id that git gives these bytes. A repository that has 64 digits in its ids uses SHA-256. */
export function contentId(bytes: Buffer, digits = 40): string {
  // A call that saves nothing must not pay for loading this module.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash(digits === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");
}

export function fingerprintOf(value: unknown): string {
  return contentId(Buffer.from(JSON.stringify(value)));
}

/** Whether a whole copy is there. Its time becomes that of its last use, which pruning goes by. */
export function renewCopy(home: Home, id: string, size: number): boolean {
  const path = join(copiesFolder(home), id);
  const now = new Date();
  attempt(() => utimesSync(path, now, now));
  return attempt(() => statSync(path).size) === size;
}

export function keepCopy(home: Home, bytes: Buffer, id = contentId(bytes)): string {
  if (renewCopy(home, id, bytes.length)) return id;
  writePrivateFile(join(copiesFolder(home), id), bytes);
  appendFileSync(tallyFile(home), ".".repeat(Math.ceil(bytes.length / TALLY_BLOCK)), { mode: PRIVATE_FILE });
  return id;
}

export function readCopy(home: Home, id: string): Buffer {
  const bytes = attempt(() => readFileSync(join(copiesFolder(home), id)));
  if (!bytes || contentId(bytes, id.length) !== id) throw new UserError("The saved copy is gone or damaged.");
  return bytes;
}

export function keepValue(home: Home, value: unknown): string {
  return keepCopy(home, Buffer.from(JSON.stringify(value)));
}

/** The id proves that these are the bytes that `keepValue` wrote, so they need no schema. */
export function readValue<Value>(home: Home, id: string): Value {
  return JSON.parse(readCopy(home, id).toString());
}
