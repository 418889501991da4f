// An undo as the owner asks for it, here or from afar: it goes on record, and the agent hears of it.
import * as z from "zod/mini";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { visibleLine } from "../base/visible.ts";
import { projectMask } from "../policy/facts/project-mask.ts";
import { type Undone, undo } from "../undo/restore.ts";
import { hashedSecrets } from "../undo/secret-hashes.ts";
import { describeSteps, summarize } from "../undo/summary.ts";
import { callNotes } from "./call-notes.ts";
import { appendToSpool } from "./spool.ts";

const NAMES_TOLD = 20;
const WHAT = { call: "your call", turn: "your turn", undo: "their earlier undo of", session: "your session" };

export function undoOnRecord(home: Home, id: string, fingerprint: string, by: string): Undone {
  const undone = undo(home, id, fingerprint);
  if (!undone.undoId) return undone;
  const { kind, label, session, project } = undone.checkpoint;
  const steps = describeSteps(summarize(undone), { done: true, maxRows: NAMES_TOLD, hide: maskIn(home, project).text });
  const quoted = JSON.stringify(visibleLine(label, 200));
  const news = `tapgate: At ${new Date().toLocaleTimeString("en-GB")} the owner undid ${WHAT[kind]} ${quoted}. Read these again before you rely on them, and do not redo it unasked.`;
  // A turn's label is its prompt, which `relay` may keep from the record.
  const message = `${by} undid the ${kind} ${id}${kind === "call" ? ` ${quoted}` : ""} in ${project}. ${steps.replace(/\s+/g, " ")}`;
  // The files are back by now, and a fault here must not say otherwise.
  attempt(() => callNotes(home, session, "undos", z.string()).write(newId(), `${news}\n${steps}`));
  attempt(() => appendToSpool(home, { type: "notice", id: newId(), at: Date.now(), message }));
  return undone;
}

export function maskIn(home: Home, project: string, folder = project) {
  return projectMask({ startDir: project, cwd: folder }, process.env).with(hashedSecrets(home));
}
