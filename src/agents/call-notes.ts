import { existsSync, readdirSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod/mini";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";
import { removeOlder } from "../base/old-files.ts";

/** Longer than any request can wait. */
const ABANDONED_MS = 8 * 24 * 3600_000;

/** Each agent event is a new process. Notes carry what a later one needs to know about the same call. */
export function callNotes<Note>(home: Home, session: string, kind: string, schema: z.ZodMiniType<Note>) {
  const folder = join(notesFolder(home, session), kind);
  const pathOf = (key: string) => join(folder, fileName(key));
  const read = (key: string) => readJsonFile(pathOf(key), schema);

  return {
    write: (key: string, note: Note) => writePrivateFile(pathOf(key), JSON.stringify(note)),

    /** Of two processes that take the same note, one gets it. */
    take(key: string): Note | undefined {
      const note = read(key);
      try {
        if (note !== undefined) unlinkSync(pathOf(key));
        return note;
      } catch {
        return undefined;
      }
    },

    all: (): Note[] =>
      (existsSync(folder) ? readdirSync(folder) : [])
        .filter((name) => name.endsWith(".json"))
        .flatMap((name) => readJsonFile(join(folder, name), schema) ?? []),
  };
}

export function hasCallNotes(home: Home, session: string, kind: string): boolean {
  const folder = join(notesFolder(home, session), kind);
  return existsSync(folder) && readdirSync(folder).length > 0;
}

export function dropCallNotes(home: Home, session: string): void {
  rmSync(notesFolder(home, session), { recursive: true, force: true });
}

/** Those of sessions that never ended, because the agent was killed or tells no hook of it. */
export function dropAbandonedNotes(home: Home, now: number): void {
  removeOlder(home.calls, /\.json$/, now - ABANDONED_MS);
}

function notesFolder(home: Home, session: string): string {
  return join(home.calls, fileName(session));
}

function fileName(key: string): string {
  return `${Buffer.from(key).toString("base64url").slice(0, 200)}.json`;
}
