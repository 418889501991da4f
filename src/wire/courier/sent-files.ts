// Files that the owner sends to an agent. Agents may not read the home, so each lies in a private temp folder.
// A note in the home names it, by which the hook lets it be read and the folder is removed later.
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import type { SentFile } from "./orders.ts";

const PREFIX = "tapgate-file-";
const KEEP_MS = 7 * 24 * 3600_000;
/** Even in four-byte letters, a name this long fits a file system's 255 bytes with room to spare. */
const NAME_LENGTH = 55;

/** Gives the file's path. */
export function keepSentFile(home: Home, { name, base64 }: SentFile): string {
  const path = join(realpathSync(mkdtempSync(join(tmpdir(), PREFIX))), safeName(name));
  try {
    writePrivateFile(path, Buffer.from(base64, "base64"));
    writePrivateFile(noteOf(home, path), path);
    return path;
  } catch (error) {
    removeSentFile(home, path);
    throw error;
  }
}

/** False once it has been changed, or replaced by another file or a link. */
export function isSentFile(home: Home, path: string): boolean {
  if (!path.includes(PREFIX)) return false;
  const note = noteOf(home, path);
  const isUnchanged = () => statSync(path).ctimeMs <= statSync(note).mtimeMs;
  return attempt(() => readTextFile(note) === path && realpathSync(path) === path && isUnchanged()) ?? false;
}

export function removeSentFile(home: Home, path: string): void {
  if (basename(dirname(path)).startsWith(PREFIX)) rmSync(dirname(path), { recursive: true, force: true });
  rmSync(noteOf(home, path), { force: true });
}

export function removeOldSentFiles(home: Home, now: number): void {
  for (const name of existsSync(home.sentFiles) ? readdirSync(home.sentFiles) : []) {
    const note = join(home.sentFiles, name);
    const path = readTextFile(note);
    if (path && statSync(note).mtimeMs < now - KEEP_MS) removeSentFile(home, path);
  }
}

function noteOf(home: Home, path: string): string {
  return join(home.sentFiles, basename(dirname(path)));
}

/** One word that no shell or option parser reads as more. A long name keeps its end, by which tools know its type. */
function safeName(name: string): string {
  const word = name.normalize().replace(/[^\p{L}\p{M}\p{N}.-]|\p{Default_Ignorable_Code_Point}/gu, "_");
  const end = [...word].slice(-NAME_LENGTH).join("");
  return end.replace(/^[._-]+/, "") || "file";
}
