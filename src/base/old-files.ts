import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Removes each of a folder's entries that has a matching name, and in which nothing has changed since `before`. */
export function removeOlder(folder: string, names: Pick<RegExp, "test">, before: number): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    if (names.test(name) && !changedSince(path, before)) rmSync(path, { recursive: true, force: true });
  }
}

function changedSince(path: string, time: number): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  if (stats.mtimeMs >= time) return true;
  return stats.isDirectory() && readdirSync(path).some((name) => changedSince(join(path, name), time));
}
