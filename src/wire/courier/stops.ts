import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Home, PRIVATE_FILE, writePrivateFile } from "../../base/config/home.ts";
import { parseJsonText } from "../../base/config/json-file.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { fileNameFor, readNote } from "../session-folder.ts";
import type { Stops } from "../sessions.ts";

export function holdsAny({ all, sessions }: Stops = { sessions: {} }): boolean {
  return all !== undefined || Object.values(sessions).some((stop) => stop !== null);
}

/** Leaves the owner's stops where the hook finds them. With none there is no file, which is quickest to check. */
export function applyStops(home: Home, stops: Stops): void {
  const text = JSON.stringify(stops);
  let markers: string[] = [];
  try {
    if (!holdsAny(stops)) rmSync(home.stops, { force: true });
    // The file's time says when the stops last changed.
    else if (readTextFile(home.stops) !== text) writePrivateFile(home.stops, text);
  } catch {
    // A full disk still takes empty files, so their names say it all, and the usual file is left empty.
    markers = markersFor(stops);
    for (const name of markers) writeFileSync(join(home.dir, name), "", { mode: PRIVATE_FILE });
    writePrivateFile(home.stops, "");
  }
  for (const name of markersIn(home)) if (!markers.includes(name)) rmSync(join(home.dir, name), { force: true });
}

export async function readStops(home: Home): Promise<Stops> {
  const text = readTextFile(home.stops);
  if (text === undefined) return { sessions: {} };
  if (text === "") return stopsIn(markersIn(home));
  return parseJsonText(home.stops, text, (await import("../sessions.ts")).stops);
}

/** The id of the stop that holds a session, unless a prompt typed there has lifted it. */
export async function stopOn(home: Home, session: string): Promise<string | undefined> {
  const { all, sessions, exemptSince } = await readStops(home);
  const { lifted, inherited, endedAt = 0 } = readNote(home, session) ?? {};
  const own = Object.hasOwn(sessions, session) ? sessions[session] : undefined;
  // The service withdraws an exemption once it hears of the session's end, and a resumed session may be quicker.
  const isExempt = own === null && endedAt <= (exemptSince?.[session] ?? Infinity);
  const stop = isExempt
    ? undefined
    : (own ?? all ?? Object.values(sessions).find((id) => id === inherited) ?? undefined);
  return stop === lifted ? undefined : stop;
}

/** `stop.ID` for all, `stop.ID.SESSION` for one, and `stop..SESSION.SINCE` for an exemption. */
function markersFor({ all, sessions, exemptSince }: Stops): string[] {
  const own = Object.entries(sessions).map(([session, stop]) => [stop, fileNameFor(session), exemptSince?.[session]]);
  return [...(all ? [[all]] : []), ...own].map((fields) => ["stop", ...fields].join("."));
}

function markersIn(home: Home): string[] {
  return existsSync(home.dir) ? readdirSync(home.dir).filter((name) => name.startsWith("stop.")) : [];
}

function stopsIn(markers: string[]): Stops {
  const stops: Stops = { sessions: {} };
  for (const [, stop, name, since] of markers.map((each) => each.split("."))) {
    const session = Buffer.from(name ?? "", "base64url").toString();
    if (name === undefined) stops.all = stop;
    else stops.sessions[session] = stop || null;
    if (since) stops.exemptSince = { ...stops.exemptSince, [session]: Number(since) };
  }
  if (!holdsAny(stops)) throw new Error("The file of stops is empty.");
  return stops;
}
