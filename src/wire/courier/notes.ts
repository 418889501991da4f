import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readJsonFile } from "../../base/config/json-file.ts";
import { attempt } from "../../base/errors.ts";
import { inspectProcess } from "../../base/processes.ts";

const KEEP_MS = 7 * 24 * 3600_000;
const NOTE_FILE = "note.json";

const noteSchema = () =>
  z.object({
    session: z.string(),
    state: z.enum(["idle", "working", "ended", "cleared"]),
    /** The agent's process. */
    agent: z.optional(z.object({ pid: z.number(), started: z.string() })),
    /** Missing where the hook did not see the session start. */
    startedAt: z.optional(z.number()),
    lastTurnAt: z.optional(z.number()),
    /** The agent's permission mode, which not every event repeats. */
    mode: z.optional(z.string()),
    /** Where the agent itself says whether it is busy. */
    statusFile: z.optional(z.string()),
    inbox: z.optional(z.object({ socket: z.string(), accepts: z.boolean() })),
    /** The stop that a typed prompt lifted. */
    lifted: z.optional(z.string()),
  });

/** What this machine knows of one session. Only that session's hook writes it. */
export type SessionNote = z.output<ReturnType<typeof noteSchema>>;

export function sessionFolder(home: Home, session: string): string {
  return join(home.sessions, `s-${Buffer.from(session).toString("base64url").slice(0, 200)}`);
}

export function readNote(home: Home, session: string): SessionNote | undefined {
  return noteIn(sessionFolder(home, session));
}

export function writeNote(home: Home, note: SessionNote): void {
  writePrivateFile(join(sessionFolder(home, note.session), NOTE_FILE), JSON.stringify(note));
}

export async function isLive({ state, agent }: SessionNote): Promise<boolean> {
  if (state === "ended" || state === "cleared" || !agent) return false;
  return (await inspectProcess(agent.pid))?.started === agent.started;
}

/** The sessions on this machine whose agent still runs. It also forgets those that are long over. */
export async function liveSessions(home: Home): Promise<string[]> {
  const live: string[] = [];
  for (const name of existsSync(home.sessions) ? readdirSync(home.sessions) : []) {
    const folder = join(home.sessions, name);
    const note = noteIn(folder);
    if (note && (await isLive(note))) live.push(note.session);
    else if (ageOf(folder) > KEEP_MS) rmSync(folder, { recursive: true, force: true });
  }
  return live;
}

function ageOf(path: string): number {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** A damaged note counts as none, and the session's next event replaces it. */
function noteIn(folder: string): SessionNote | undefined {
  return attempt(() => readJsonFile(join(folder, NOTE_FILE), noteSchema));
}
