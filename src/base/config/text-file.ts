import { readFileSync, statSync } from "node:fs";
import { messageOf, UserError } from "../errors.ts";
import { readRegularFile } from "../regular-file.ts";

/** Reading and parsing cannot be interrupted, so a huge file would hold the hook past its deadline. */
const MAX_BYTES = 16 * 1024 * 1024;

/** A file's text, or undefined where there is no such file. */
export function readTextFile(path: string, { mayBePipe = false } = {}): string | undefined {
  try {
    if (!statSync(path, { throwIfNoEntry: false })) return undefined;
    return new TextDecoder().decode(mayBePipe ? readFileSync(path) : readRegularFile(path, MAX_BYTES));
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}
