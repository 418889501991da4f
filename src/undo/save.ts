import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { changesSince } from "./changes.ts";
import { type Checkpoint, fileNamePart, listed, readCheckpoint, writeCheckpoint } from "./checkpoints.ts";
import { keepValue, readValue } from "./copies.ts";
import { realPath } from "./entries.ts";
import { LIMITS, type Limits, type Problem, problemFrom } from "./limits.ts";
import { pruneIfDue } from "./prune.ts";
import { Scan } from "./scan.ts";
import { type Snapshot, snapshotBefore } from "./snapshot.ts";
import type { Targets } from "./targets.ts";

export interface Origin {
  session: string;
  /** The project's root, as `findProject` gives it. */
  project: string;
  /** What the owner knows it by. It is stored as given, so mask it first. */
  label?: string;
}

export interface CallOrigin extends Origin {
  /** The agent's id for the tool call. */
  call: string;
  /** What an undo cannot take back, as in "It pushed main to origin." */
  notes?: string[];
}

export type Saved =
  /** `leftOut` names files that are too large or unreadable, and that the call is not known to touch. */
  | { saved: true; id: string; leftOut: string[] }
  /** With an id, the rest was saved. */
  | ({ saved: false; id?: string } & Problem);

/** The session's first checkpoint says what is the owner's work, so a resumed session keeps it. */
export function saveSessionStart(home: Home, origin: Origin, limits = LIMITS): Saved {
  const first = listed(home, origin.session).findLast(({ kind }) => kind === "session");
  if (first) return { saved: true, id: first.id, leftOut: [] };
  return save(home, "session", origin, { checkouts: [origin.project] }, limits);
}

export function saveTurnStart(home: Home, origin: Origin, limits = LIMITS): Saved {
  return save(home, "turn", origin, { checkouts: [origin.project] }, limits);
}

/** Call it just before the call runs. Like the others here, it never throws. */
export function saveCall(home: Home, origin: CallOrigin, targets: Targets, limits = LIMITS): Saved {
  return save(home, "call", origin, targets, limits);
}

/** Gives the checkpoint's id, or nothing where there is none or the note could not be made. */
export function noteCallEnd(home: Home, session: string, call: string, limits = LIMITS): string | undefined {
  const wanted = fileNamePart(call);
  const checkpoint = readCheckpoint(listed(home, session).find((file) => file.kind === "call" && file.call === wanted));
  // A second note would count later work as the call's.
  return checkpoint?.changes ? checkpoint.id : noteEnd(home, checkpoint, limits);
}

/** A turn that goes on after its end, as on a reply, may be noted again. */
export function noteTurnEnd(home: Home, session: string, limits = LIMITS): string | undefined {
  return noteEnd(home, readCheckpoint(listed(home, session).find(({ kind }) => kind === "turn")), limits);
}

function save(
  home: Home,
  kind: Checkpoint["kind"],
  origin: Origin | CallOrigin,
  targets: Targets,
  limits: Limits,
): Saved {
  try {
    const [id, at] = [newId(), Date.now()];
    const scan = new Scan(home, limits, targets.checkouts && lastFiles(home, origin.session));
    const snapshot = snapshotBefore(targets, scan);
    const { session, label = "", call, notes = [] } = { call: undefined, notes: undefined, ...origin };
    const project = realPath(origin.project);
    const before = keepValue(home, snapshot);
    writeCheckpoint(home, { id, kind, at, session, project, call, label, notes, before });
    attempt(() => pruneIfDue(home, limits));
    if (scan.problem) return { saved: false, id, ...scan.problem };
    const leftOut = Object.entries(snapshot.files).flatMap(([path, entry]) =>
      entry?.kind === "unsaved" && (entry.why === "too-large" || entry.why === "unreadable") ? path : [],
    );
    return { saved: true, id, leftOut };
  } catch (error) {
    // What was copied so far counts towards the limits too.
    attempt(() => pruneIfDue(home, limits));
    return { saved: false, ...problemFrom(error) };
  }
}

/** The files at the last turn's start. Those that have not changed need not be read again. */
function lastFiles(home: Home, session: string): Snapshot["files"] | undefined {
  const before = readCheckpoint(listed(home, session).find(({ kind }) => kind !== "call"))?.before;
  return before ? attempt(() => readValue<Snapshot>(home, before).files) : undefined;
}

function noteEnd(home: Home, checkpoint: Checkpoint | undefined, limits: Limits): string | undefined {
  return attempt(() => {
    if (!checkpoint?.before) return undefined;
    const before = readValue<Snapshot>(home, checkpoint.before);
    const changes = changesSince(before, checkpoint.at, new Scan(home, limits, before.files));
    writeCheckpoint(home, { ...checkpoint, changes: keepValue(home, changes), endedAt: Date.now() });
    return checkpoint.id;
  });
}
