import { basename } from "node:path";
import type { Call } from "../engine/call.ts";
import { isBuildOutput, isLog, isNamedAsOutput, mayBeOutput } from "../paths/build-output.ts";
import { MAX_IGNORED_FILES } from "../paths/lost-work.ts";
import { isScratch, isWithin, locate, type Place } from "../paths/places.ts";
import type { Word } from "../shell/steps.ts";
import { isFromMktemp } from "./shell-script.ts";

const DATA_FILE = /\.(db|sqlite3?|duckdb|rdb|sql|dump|csv)$/;

/** In a project's script, removing these only cleans up: they are build output, logs and scratch files. */
export function onlyCleans(call: Call, targets: Word[], recursive: boolean): boolean {
  const { script, cwd, facts } = call;
  if (script === undefined) return false;
  return targets.every((word) => {
    const places = locate(word, cwd, facts);
    if (places) {
      const others = places.filter((place) => place.real && !isDisposable(place, recursive, call));
      return others.length <= MAX_IGNORED_FILES && others.every((place) => isIgnoredFile(place, call));
    }
    // Where its start is not known, as in `$ROOT/dist`, its end decides.
    return isFromMktemp(script, word.text) || isNamedAsOutput(basename(word.value.replace(/\/\*$/, "")));
  });
}

function isDisposable({ path, glob }: Place, recursive: boolean, { facts, earlier, realCwd }: Call): boolean {
  const folder = path.replace(/\/\*$/, "");
  if (isScratch(path, facts)) return !facts.tempFolders.includes(folder) && !isWithin(realCwd, folder);
  if (facts.projectOf(path) === undefined) return false;
  if (isLog(path) || isBuildOutput(path, facts)) return true;
  if (mayBeOutput(basename(folder)) && (!facts.exists(folder) || facts.git.canRestore([folder]))) return true;
  if (DATA_FILE.test(path)) return false;
  // The files that a pattern matches are places of their own.
  if (glob) return /\*\.\w[\w.]*$/.test(path) || (!recursive && !path.includes("**"));
  return !facts.exists(path) && (!recursive || basename(path).includes(".") || earlier.madeFolder(path));
}

function isIgnoredFile({ path }: Place, { facts }: Call): boolean {
  const isFile = facts.projectOf(path) !== undefined && facts.exists(path) && facts.kindOf(path) !== "folder";
  return isFile && !DATA_FILE.test(path) && facts.git.ignores(path);
}
