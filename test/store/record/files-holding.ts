import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The files beneath `folder` whose bytes hold `text`, as UTF-8 or UTF-16. */
export function filesHolding(folder, text) {
  return readdirSync(folder, { recursive: true }).filter((name) => {
    const path = join(folder, name);
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    const content = readFileSync(path);
    return content.includes(text) || content.includes(text, 0, "utf16le");
  });
}
