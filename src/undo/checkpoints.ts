import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";

const schema = z.object({
  id: z.string(),
  kind: z.enum(["session", "turn", "call", "undo"]),
  at: z.number(),
  session: z.string(),
  project: z.string(),
  call: z.optional(z.string()),
  subagent: z.optional(z.string()),
  /** Ties it to an agent's dialog, whose event has no id for the call. */
  digest: z.optional(z.string()),
  /** What the owner knows it by, such as the masked command. */
  label: z.string(),
  /** What an undo cannot take back, each as a sentence. */
  notes: z.array(z.string()),
  /** The copy that holds the `Snapshot` from before it. */
  before: z.optional(z.string()),
  /** The copy that holds its list of `Change`, once its end is noted. */
  changes: z.optional(z.string()),
  /** The copies that hold, as packs, what it made unreachable in git. */
  objects: z.optional(z.array(z.object({ checkout: z.string(), copy: z.string() }))),
  endedAt: z.optional(z.number()),
  /** For an undo, the checkpoints that it took back. */
  undoes: z.optional(z.array(z.string())),
  undone: z.optional(z.boolean()),
});

export type Checkpoint = z.infer<typeof schema>;

/** A checkpoint's file is named for all that it is looked up by, so that a search opens few. */
export interface Listed {
  path: string;
  at: number;
  id: string;
  kind: string;
  call: string;
}

const sessionsFolder = (home: Home) => join(home.undo, "sessions");

export function fileNamePart(text = ""): string {
  return text.replace(/[^\w-]/g, (other) => `%${other.charCodeAt(0).toString(16)}`).slice(-150);
}

export function writeCheckpoint(home: Home, checkpoint: Checkpoint): void {
  const { session, at, id, kind, call } = checkpoint;
  const name = `${at}.${id}.${kind}.${fileNamePart(call)}.json`;
  writePrivateFile(join(sessionsFolder(home), `_${fileNamePart(session)}`, name), JSON.stringify(checkpoint));
}

/** Newest first, of one session or of all. */
export function listed(home: Home, session?: string): Listed[] {
  const folders =
    session === undefined ? sessionFolders(home) : [join(sessionsFolder(home), `_${fileNamePart(session)}`)];
  const all = folders.flatMap((folder) =>
    namesIn(folder).flatMap((name) => {
      const [at, id = "", kind = "", call = ""] = name.split(".");
      return name.endsWith(".json") ? { path: `${folder}/${name}`, at: Number(at), id, kind, call } : [];
    }),
  );
  return all.sort((a, b) => b.at - a.at || (a.id < b.id ? 1 : -1));
}

export function sessionFolders(home: Home): string[] {
  return namesIn(sessionsFolder(home)).map((name) => join(sessionsFolder(home), name));
}

/** Undefined where it is damaged, or another hook has just pruned it. */
export function readCheckpoint(file: Listed | undefined): Checkpoint | undefined {
  return file && attempt(() => schema.parse(JSON.parse(readFileSync(file.path, "utf8"))));
}

export function readCheckpoints(files: Listed[]): Checkpoint[] {
  return files.flatMap((file) => readCheckpoint(file) ?? []);
}

export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}
