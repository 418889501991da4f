// All that a machine knows of one session lies in one folder: its note, its calls' notes and its messages' tickets.
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";
import { attempt } from "../base/errors.ts";
import { removeOlder } from "../base/old-files.ts";
import { inspectProcess } from "../base/processes.ts";

/** Longer than any request can wait. */
const KEEP_MS = 8 * 24 * 3600_000;
const NOTE_FILE = "note.json";

const noteSchema = z.object({
  session: z.string(),
  state: z.enum(["idle", "working", "ended", "cleared"]),
  /** The agent's process. */
  agent: z.optional(z.object({ pid: z.number(), started: z.string() })),
  lastTurnAt: z.optional(z.number()),
  /** When it last ended. It may have been resumed since. */
  endedAt: z.optional(z.number()),
  /** The agent's permission mode, which not every event repeats. */
  mode: z.optional(z.string()),
  /** Where the agent itself says whether it is busy. */
  statusFile: z.optional(z.string()),
  inbox: z.optional(z.object({ socket: z.string(), accepts: z.boolean() })),
  /** The stop that a typed prompt lifted. */
  lifted: z.optional(z.string()),
  /** The stop that held the session which it was forked from. It holds this one for as long as it stands. */
  inherited: z.optional(z.string()),
});

/** What this machine knows of one session. Only that session's hook writes it. */
export type SessionNote = z.output<typeof noteSchema>;

export function sessionFolder(home: Home, session: string): string {
  return join(home.sessions, `s-${fileNameFor(session)}`);
}

export function fileNameFor(id: string): string {
  return Buffer.from(id).toString("base64url").slice(0, 200);
}

export function readNote(home: Home, session: string): SessionNote | undefined {
  return noteIn(sessionFolder(home, session));
}

export function writeNote(home: Home, note: SessionNote): void {
  const [path, text] = [join(sessionFolder(home, note.session), NOTE_FILE), JSON.stringify(note)];
  try {
    writePrivateFile(path, text);
  } catch {
    // On a full disk, the room that the note has already may be all there is.
    writeFileSync(path, text.padEnd(statSync(path).size), { flag: "r+" });
  }
  markRunning(home, note);
}

/** The marker names the agent's process, so that clearing up after one agent spares the next that resumes the session. */
export function markRunning(home: Home, note: SessionNote): void {
  if (!note.agent) return;
  const marker = join(home.running, `${note.agent.pid}.${basename(sessionFolder(home, note.session))}`);
  if (hasEnded(note)) rmSync(marker, { force: true });
  else if (!existsSync(marker)) writePrivateFile(marker, "");
}

export async function isLive(note: SessionNote): Promise<boolean> {
  if (hasEnded(note) || !note.agent) return false;
  return (await inspectProcess(note.agent.pid))?.started === note.agent.started;
}

/** The notes of the sessions on this machine whose agent still runs. */
export async function liveSessions(home: Home): Promise<SessionNote[]> {
  const live: SessionNote[] = [];
  for (const { path, pid, folder } of markers(home)) {
    const note = noteIn(join(home.sessions, folder));
    if (note?.agent?.pid === pid && (await isLive(note))) live.push(note);
    else if (!attempt(() => process.kill(pid, 0))) rmSync(path, { force: true });
  }
  return live;
}

export function removeOldSessions(home: Home, now: number): void {
  const running = new Set(markers(home).map(({ folder }) => folder));
  removeOlder(home.sessions, { test: (folder) => !running.has(folder) }, now - KEEP_MS);
}

/** What an agent says of itself just now. `promptedAt` is when a person last submitted a prompt. */
export function agentStatus({ statusFile }: SessionNote) {
  const schema = z.partial(z.object({ status: z.string(), promptedAt: z.nullable(z.number()) }));
  return (statusFile && attempt(() => readJsonFile(statusFile, schema))) || {};
}

/** A damaged note counts as none, and the session's next event replaces it. */
export function noteIn(folder: string): SessionNote | undefined {
  return attempt(() => readJsonFile(join(folder, NOTE_FILE), noteSchema));
}

function hasEnded({ state }: SessionNote): boolean {
  return state === "ended" || state === "cleared";
}

function markers(home: Home) {
  const names = existsSync(home.running) ? readdirSync(home.running) : [];
  return names
    .filter((name) => !name.endsWith(".tmp"))
    .map((name) => {
      const [pid, folder = ""] = name.split(".");
      return { path: join(home.running, name), pid: Number(pid), folder };
    });
}
