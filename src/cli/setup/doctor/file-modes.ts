import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shell-quote";
import type { Home } from "../../../base/config/home.ts";
import { type Diagnosis, fail, ok } from "./diagnosis.ts";

const GROUP_AND_OTHERS = 0o077;

export function checkFileModes(home: Home): Diagnosis[] {
  if (!existsSync(home.dir)) return [];
  const loose = [home.dir, ...readdirSync(home.dir).map((name) => join(home.dir, name))].filter((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && stats.mode & GROUP_AND_OTHERS;
  });
  if (loose.length === 0) return [ok(`Only you can open ${home.dir}.`)];
  const message = `Loose file modes give other users access to ${loose.join(", ")}.`;
  return [fail(message, `Run \`${quote(["chmod", "-R", "go-rwx", home.dir])}\`.`)];
}
