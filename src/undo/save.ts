import { rmSync } from "node:fs";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { changesSince } from "./changes.ts";
import { type Checkpoint, fileNamePart, type Listed, listed, readCheckpoint, writeCheckpoint } from "./checkpoints.ts";
import { keepValue, readValue } from "./copies.ts";
import { realPath } from "./entries.ts";
import { LIMITS, type Limits, type Problem, problemFrom } from "./limits.ts";
import { keepObjects } from "./objects.ts";
import { pruneIfDue } from "./prune.ts";
import { Scan } from "./scan.ts";
import { type Snapshot, snapshotBefore } from "./snapshot.ts";
import { narrowed, type Targets } from "./targets.ts";

/** `project` is its root, as `findProject` gives it. The label and notes are stored as given, so mask them first. */
export type Origin = Pick<Checkpoint, "session" | "project"> &
  Partial<Pick<Checkpoint, "id" | "label" | "call" | "subagent" | "digest" | "notes">>;

/** With a problem and an id, the rest was saved. */
export type Saved = { saved: true; id: string } | ({ saved: false; id?: string } & Problem);

/** The session's first checkpoint says what is the owner's work, so a resumed session keeps it. */
export function saveSessionStart(home: Home, origin: Origin, limits = LIMITS): Saved {
  const first = listed(home, origin.session).findLast(({ kind }) => kind === "session");
  if (first) return { saved: true, id: first.id };
  return save(home, "session", origin, { checkouts: [origin.project] }, limits);
}

export function saveTurnStart(home: Home, origin: Origin, limits = LIMITS, checkouts = [origin.project]): Saved {
  return save(home, "turn", origin, { checkouts }, limits);
}

/** Call it just before the call runs. It replaces a checkpoint of the same id and, like the others here, never throws. */
export function saveCall(home: Home, origin: Origin, targets: Targets, limits = LIMITS): Saved {
  return save(home, "call", origin, targets, limits);
}

/** Copies how things stand now. The function that it gives makes that the call's checkpoint, unless the call has ended. */
export function draftCall(home: Home, origin: Origin, targets: Targets): () => void {
  const { checkpoint, problem } = attempt(() => capture(home, "call", origin, targets, LIMITS)) ?? {};
  return () => attempt(() => checkpoint && !problem && isOpen(home, checkpoint) && replace(home, checkpoint));
}

export function dropCheckpoint(home: Home, session: string, id: string): void {
  for (const file of listed(home, session)) if (file.id === id) rmSync(file.path, { force: true });
}

/** The latest call of this turn that passes the test, unless its end has been noted. */
export function openCall(home: Home, session: string, test: (call: Checkpoint) => boolean): Checkpoint | undefined {
  for (const file of listed(home, session)) {
    if (file.kind === "turn") break;
    const call = file.kind === "call" ? readCheckpoint(file) : undefined;
    if (call && test(call)) return call.changes ? undefined : call;
  }
  return undefined;
}

/** Gives the checkpoint's id, or nothing where there is none or the note could not be made. */
export function noteCallEnd(home: Home, session: string, call: string, limits = LIMITS): string | undefined {
  const wanted = fileNamePart(call);
  const checkpoint = find(home, session, (file) => file.kind === "call" && file.call === wanted);
  // A second note would count later work as the call's.
  return checkpoint?.changes ? checkpoint.id : noteEnd(home, checkpoint, limits);
}

/** Some agents say nothing when a call fails, and some say it late. What comes next shows that it is over. */
export function noteLastCallEnd(home: Home, session: string, subagent: string | undefined): void {
  const last = openCall(home, session, (call) => call.subagent === subagent);
  noteEnd(home, last, LIMITS);
}

/** A turn that goes on after its end, as on a reply, may be noted again. */
export function noteTurnEnd(home: Home, session: string, limits = LIMITS): string | undefined {
  const turn = find(home, session, ({ kind }) => kind === "turn");
  return noteEnd(home, turn, limits);
}

function save(home: Home, kind: Checkpoint["kind"], origin: Origin, targets: Targets, limits: Limits): Saved {
  try {
    const { checkpoint, problem } = capture(home, kind, origin, targets, limits);
    replace(home, checkpoint);
    return problem ? { saved: false, id: checkpoint.id, ...problem } : { saved: true, id: checkpoint.id };
  } catch (error) {
    return { saved: false, ...problemFrom(error) };
  } finally {
    attempt(() => pruneIfDue(home, limits));
  }
}

function capture(home: Home, kind: Checkpoint["kind"], origin: Origin, targets: Targets, limits: Limits) {
  const { id = newId(), label = "", notes = [] } = origin;
  const at = Date.now();
  const scan = new Scan(home, limits, targets.checkouts?.length ? lastFiles(home, origin.session) : undefined);
  const before = keepValue(home, snapshotBefore(narrowed(targets, scan), scan));
  const checkpoint: Checkpoint = { ...origin, id, kind, at, project: realPath(origin.project), label, notes, before };
  return { checkpoint, problem: scan.problem };
}

function replace(home: Home, checkpoint: Checkpoint): void {
  const earlier = listed(home, checkpoint.session).find(({ id, at }) => id === checkpoint.id && at !== checkpoint.at);
  writeCheckpoint(home, checkpoint);
  if (earlier) rmSync(earlier.path, { force: true });
}

function find(home: Home, session: string, test: (file: Listed) => boolean): Checkpoint | undefined {
  return readCheckpoint(listed(home, session).find(test));
}

function isOpen(home: Home, { session, id }: Checkpoint): boolean {
  const stored = find(home, session, (file) => file.id === id);
  return stored !== undefined && !stored.changes;
}

/** The files at the last turn's start. Those that have not changed need not be read again. */
function lastFiles(home: Home, session: string): Snapshot["files"] | undefined {
  const before = find(home, session, ({ kind }) => kind !== "call")?.before;
  return before ? attempt(() => readValue<Snapshot>(home, before).files) : undefined;
}

function noteEnd(home: Home, checkpoint: Checkpoint | undefined, limits: Limits): string | undefined {
  return attempt(() => {
    if (!checkpoint?.before) return undefined;
    const before = readValue<Snapshot>(home, checkpoint.before);
    const changes = changesSince(before, checkpoint.at, new Scan(home, limits, before.files));
    const end = { changes: keepValue(home, changes), objects: attempt(() => keepObjects(home, before, changes)) };
    // The next call's hook may have noted it meanwhile, and then this look may hold that call's work.
    if (checkpoint.kind === "turn" || isOpen(home, checkpoint))
      writeCheckpoint(home, { ...checkpoint, ...end, endedAt: Date.now() });
    return checkpoint.id;
  });
}
