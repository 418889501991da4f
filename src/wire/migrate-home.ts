import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { type Home, writePrivateFile } from "../base/config/home.ts";
import { readTextFile } from "../base/config/text-file.ts";
import { attempt } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { jsonLine } from "../base/json-line.ts";
import { markRunning, noteIn } from "./session-folder.ts";
import { SEALED_PREFIX } from "./spool.ts";

const OLD_TIMINGS = ["hook-runs.jsonl.1", "hook-runs.jsonl"];

/** Moves what hooks of formats 1 and 2 kept in places of their own to the spool and the sessions' folders. */
export function migrateHome(home: Home): void {
  const inHome = (name: string) => join(home.dir, name);
  const old = ["outbox", "calls", "plugin-fault.txt", ...OLD_TIMINGS].map(inHome).filter(existsSync);
  if (old.length === 0) return;

  for (const calls of filesIn(inHome("calls"))) {
    cpSync(calls, join(home.sessions, `s-${basename(calls, ".json")}`), { recursive: true });
  }
  // A hook that wrote a session's note wrote to the outbox too.
  const notes = existsSync(inHome("outbox")) ? filesIn(home.sessions).map(noteIn) : [];
  for (const note of notes) if (note) markRunning(home, note);

  const events = filesIn(inHome("outbox")).filter((path) => path.endsWith(".json"));
  const timings = OLD_TIMINGS.flatMap((name) => readTextFile(inHome(name))?.split("\n") ?? []).filter(Boolean);
  const fault = readTextFile(inHome("plugin-fault.txt"));
  const lines = [
    ...events.map((path) => converted(readTextFile(path) ?? "", (event) => ({ ...event, type: "session" }))),
    ...timings.map((line) => converted(line, (runs) => ({ type: "timings", runs }))),
    fault ? jsonLine({ type: "plugin-start", id: newId(), fault }) : "",
  ];
  // Its name puts it before all that today's hook has written.
  writePrivateFile(join(home.spool, `${SEALED_PREFIX}0${newId()}.jsonl`), lines.join(""));
  for (const path of old) rmSync(path, { recursive: true, force: true });
}

/** What is no JSON goes as it is, for the service to set aside and report. */
function converted(text: string, entryOf: (value: object) => object): string {
  return attempt(() => jsonLine({ ...entryOf(JSON.parse(text)), id: newId() })) ?? `${text}\n`;
}

function filesIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).sort().map((name) => join(folder, name));
}
