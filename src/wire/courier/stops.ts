import { existsSync, rmSync } from "node:fs";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readJsonFile } from "../../base/config/json-file.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { readNote } from "../session-folder.ts";
import type { Stops } from "../sessions.ts";

/** Leaves the owner's stops where the hook finds them. With none there is no file, which is quickest to check. */
export function applyStops(home: Home, stops: Stops): void {
  const holdsAny = stops.all !== undefined || Object.values(stops.sessions).some((stop) => stop !== null);
  const text = JSON.stringify(stops);
  if (!holdsAny) rmSync(home.stops, { force: true });
  // The file's time says when the stops last changed.
  else if (readTextFile(home.stops) !== text) writePrivateFile(home.stops, text);
}

export async function readStops(home: Home): Promise<Stops> {
  const none = { sessions: {} };
  if (!existsSync(home.stops)) return none;
  return readJsonFile(home.stops, (await import("../sessions.ts")).stops) ?? none;
}

/** The id of the stop that holds a session, unless a prompt typed there has lifted it. */
export async function stopOn(home: Home, session: string): Promise<string | undefined> {
  const { all, sessions, exemptSince } = await readStops(home);
  const { lifted, endedAt = 0 } = readNote(home, session) ?? {};
  const own = Object.hasOwn(sessions, session) ? sessions[session] : undefined;
  // The service withdraws an exemption once it hears of the session's end, and a resumed session may be quicker.
  const isExempt = own === null && endedAt <= (exemptSince?.[session] ?? Infinity);
  const stop = isExempt ? undefined : (own ?? all);
  return stop === lifted ? undefined : stop;
}
