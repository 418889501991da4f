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

export const BOM = "\uFEFF";

export function startsWithBom(file: string): boolean {
  return existsSync(file) && readFileSync(file, "utf8").startsWith(BOM);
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
