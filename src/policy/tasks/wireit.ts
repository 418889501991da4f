import { relative, resolve } from "node:path";
import type { Facts } from "../facts/facts.ts";
import { readDataFile, stringsIn, tableIn } from "./data-file.ts";
import { type Task, withNeeds } from "./task.ts";

/** A script of another package is named after its folder, as in `../core:build`. */
const IN_OTHER_PACKAGE = /^(\.[^:]*):(.+)/s;

/** What a script that says only `wireit` runs: its command in package.json's `wireit` table, and its dependencies. */
export function wireitTasks(dir: string, name: string, facts: Facts): Task[] {
  const tasks = withNeeds(`.:${name}`, (reference) => {
    const [, folder = ".", script = ""] = IN_OTHER_PACKAGE.exec(reference) ?? [];
    const cwd = resolve(dir, folder);
    const file = `${cwd}/package.json`;
    const manifest = readDataFile(file, facts);
    const { command = tableIn(manifest, "scripts")[script], dependencies } = tableIn(manifest, "wireit", script);
    const needs = stringsIn(dependencies, "script").map((need) => {
      const [, from = ".", other = need] = IN_OTHER_PACKAGE.exec(need) ?? [];
      return `./${relative(dir, resolve(cwd, from))}:${other}`;
    });
    return [{ name: script, file, cwd, commands: stringsIn(command), needs }];
  });
  // Their needs are among them already, and are no names for another runner to look up.
  return tasks.map((task) => ({ ...task, needs: [] }));
}
