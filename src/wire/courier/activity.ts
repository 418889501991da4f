import * as z from "zod/mini";
import type { Home } from "../../base/config/home.ts";
import { readJsonFile } from "../../base/config/json-file.ts";
import { attempt } from "../../base/errors.ts";
import type { CourierReport } from "../sessions.ts";
import { readNote, type SessionNote } from "./notes.ts";

/** `promptedAt`: when a person last submitted a prompt. */
const statusSchema = z.partial(z.object({ status: z.string(), promptedAt: z.nullable(z.number()) }));

/** What an agent says of itself just now. One that keeps no status file says nothing. */
export function agentStatus(note: SessionNote | undefined): z.output<typeof statusSchema> {
  const file = note?.statusFile;
  return (file && attempt(() => readJsonFile(file, statusSchema))) || {};
}

export function activityOf(home: Home, sessions: string[]): CourierReport["activity"] {
  const entries = sessions.flatMap((session) => {
    const { status } = agentStatus(readNote(home, session));
    return status === "idle" || status === "busy" || status === "waiting" ? [[session, status] as const] : [];
  });
  return Object.fromEntries(entries);
}
