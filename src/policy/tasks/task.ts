import { dirname } from "node:path";
import type { Facts } from "../facts/facts.ts";

/** A package script, make target or recipe, as its file defines it. */
export interface Task {
  name: string;
  /** The file that defines it. */
  file: string;
  cwd: string;
  /** Shell text, each for a shell of its own. */
  commands: string[];
  /** The names of the tasks that run with it. */
  needs: string[];
}

/** The definitions of a name. There can be several, as in a workspace or for a wildcard. */
export type FindTasks = (name: string) => Task[];

const MAX_TASKS = 4000;
const MAX_FILE_LENGTH = 200_000;
const MAX_LINE_LENGTH = 10_000;

/** A task file is too large, or expands too far, to be read in the time that a verdict has. */
export class TooLargeError extends Error {}

export function readTaskFile(path: string, facts: Facts): string | undefined {
  const text = facts.readText(path);
  const isTooLong = (line: string) => line.length > MAX_LINE_LENGTH;
  if (text && (text.length > MAX_FILE_LENGTH || text.split("\n").some(isTooLong))) throw new TooLargeError();
  return text;
}

/** Where a runner puts a value into a command. */
export const TEMPLATE = /\{\{([^{}]*)\}\}/g;
/** Shell text whose value is not known. */
export const UNKNOWN_TEXT = "$" + "{_}";

/** The tasks of this name, then all that they need. */
export function withNeeds(name: string, find: FindTasks): Task[] {
  const tasks: Task[] = [];
  // The set grows as it is walked.
  const names = new Set([name]);
  for (const each of names) {
    for (const task of find(each)) {
      tasks.push(task);
      for (const need of task.needs) names.add(need);
      if (names.size + tasks.length > MAX_TASKS) throw new TooLargeError();
    }
  }
  return tasks;
}

/** The folder and those above it, as far as the project reaches. */
export function foldersUpFrom(dir: string, facts: Facts): string[] {
  const parent = dirname(dir);
  return parent !== dir && facts.projectOf(parent) ? [dir, ...foldersUpFrom(parent, facts)] : [dir];
}

/** The files with these names at or above a folder, nearest first. */
export function filesUpFrom(dir: string, names: string, facts: Facts): string[] {
  return foldersUpFrom(dir, facts)
    .flatMap((folder) => names.split(" ").map((name) => `${folder}/${name}`))
    .filter((path) => facts.exists(path));
}
