import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { messageOf, UserError } from "../errors.ts";
import { PRIVATE_FILE } from "./home.ts";
import { readTextFile } from "./text-file.ts";

export const BOM = "\uFEFF";

export function startsWithBom(file: string): boolean {
  return existsSync(file) && readFileSync(file, "utf8").startsWith(BOM);
}

/** Like `readTextFile`, but refuses a file whose bytes would not survive being written back. */
export function readForEditing(file: string): string | undefined {
  const text = readTextFile(file);
  if (text === undefined || isUtf8(readFileSync(file))) return text;
  const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
  throw new UserError(
    `${file} is not valid UTF-8 (line ${line}), and an edit would damage it, so it is left alone. Save it as UTF-8, then try again.`,
  );
}

/** Replaces a file in one step, since a running agent watches it. It keeps its mode, and a link to it stays a link. */
export function replaceSettings(file: string, text: string): void {
  try {
    const target = existsSync(file) ? realpathSync(file) : file;
    const draft = `${target}.${process.pid}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, text, { mode: PRIVATE_FILE });
    if (existsSync(target)) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
