import { existsSync, readdirSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";
import { fileNameFor, sessionFolder } from "./session-folder.ts";

const KINDS = ["dialogs", "refusals", "metadata", "spawns"] as const;
/** News of an undo outlasts the session, which may be resumed. */
type Kind = (typeof KINDS)[number] | "undos";

/** Each agent event is a new process. Notes carry what a later one needs to know about the same call. */
export function callNotes<Note>(home: Home, session: string, kind: Kind, schema: z.ZodMiniType<Note>) {
  const folder = join(sessionFolder(home, session), kind);
  const pathOf = (key: string) => join(folder, `${fileNameFor(key)}.json`);
  const paths = () =>
    (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) =>
      name.endsWith(".json") ? join(folder, name) : [],
    );

  /** Of two processes that take the same note, one gets it. */
  function take(path: string): Note | undefined {
    const note = readJsonFile(path, schema);
    try {
      if (note !== undefined) unlinkSync(path);
      return note;
    } catch {
      return undefined;
    }
  }

  return {
    write: (key: string, note: Note) => writePrivateFile(pathOf(key), JSON.stringify(note)),
    take: (key: string) => take(pathOf(key)),
    takeAll: (): Note[] => paths().flatMap((path) => take(path) ?? []),
    all: (): Note[] => paths().flatMap((path) => readJsonFile(path, schema) ?? []),
  };
}

export function hasCallNotes(home: Home, session: string, kind: Kind): boolean {
  const folder = join(sessionFolder(home, session), kind);
  return existsSync(folder) && readdirSync(folder).length > 0;
}

export function dropCallNotes(home: Home, session: string): void {
  for (const kind of KINDS) rmSync(join(sessionFolder(home, session), kind), { recursive: true, force: true });
}
