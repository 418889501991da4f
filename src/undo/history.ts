import type { Home } from "../base/config/home.ts";
import { attempt, UserError } from "../base/errors.ts";
import { type Change, changesSince, joinChanges } from "./changes.ts";
import { type Checkpoint, listed, readCheckpoint, readCheckpoints } from "./checkpoints.ts";
import { readValue } from "./copies.ts";
import { UNHURRIED } from "./limits.ts";
import { Scan } from "./scan.ts";
import type { Snapshot } from "./snapshot.ts";

/** A turn whose end was never noted is taken to last no longer. */
const LONGEST_TURN_MS = 6 * 3600_000;

export interface Changed {
  checkpoint: Checkpoint;
  /** For a turn, its calls, oldest first. */
  calls: Checkpoint[];
  changes: Change[];
  /** False where an end was not noted, so that `changes` reach up to now and may hold later work. */
  certain: boolean;
}

export function findCheckpoint(home: Home, id: string): Checkpoint {
  const checkpoint = readCheckpoint(listed(home).find((file) => file.id === id));
  if (!checkpoint)
    throw new UserError(`There is no checkpoint ${id}. \`tapgate undo --list\` shows those that are kept.`);
  return checkpoint;
}

/** What a call, a turn or an undo changed. */
export function changesOf(home: Home, checkpoint: Checkpoint): Changed {
  const calls = checkpoint.kind === "turn" ? callsOf(home, checkpoint) : [];
  const own = ownChanges(home, checkpoint);
  const ofCalls = calls.flatMap((call) => ownChanges(home, call));
  const certain = [checkpoint, ...calls].every(({ changes }) => changes !== undefined);
  return { checkpoint, calls, changes: calls.length > 0 ? joinChanges(ofCalls, own) : own, certain };
}

/** The calls, turns and undos that changed something in a project, newest first. */
export function* history(home: Home, project: string, files = listed(home)): Generator<Changed> {
  for (const file of files) {
    const checkpoint = file.kind === "session" ? undefined : readCheckpoint(file);
    const changed = checkpoint?.project === project ? attempt(() => changesOf(home, checkpoint)) : undefined;
    if (changed && changed.changes.length > 0) yield changed;
  }
}

/** The latest call that changed something that was saved, and is not undone. So each undo goes one further back. */
export function latestCall(home: Home, project: string, session?: string): Checkpoint | undefined {
  const wasSaved = (change: Change) => change.kind !== "file" || change.before?.kind !== "unsaved";
  for (const checkpoint of readCheckpoints(listed(home, session).filter(({ kind }) => kind === "call"))) {
    if (checkpoint.project !== project || checkpoint.undone) continue;
    if (ownChanges(home, checkpoint).some(wasSaved)) return checkpoint;
  }
  return undefined;
}

export function latestTurn(home: Home, session: string): Checkpoint | undefined {
  return readCheckpoint(listed(home, session).find(({ kind }) => kind === "turn"));
}

/** The other sessions that have been at work in the same project since the checkpoint. */
export function sessionsBeside(home: Home, { session, project, at }: Checkpoint): string[] {
  const recent = readCheckpoints(listed(home).filter((file) => file.at > at - LONGEST_TURN_MS));
  const others = recent.filter((other) => other.project === project && other.session !== session);
  const isRunning = (other: Checkpoint) => !other.endedAt && latestTurn(home, other.session)?.id === other.id;
  const overlaps = (other: Checkpoint) =>
    (other.endedAt ?? other.at) >= at || (other.kind === "turn" && isRunning(other));
  return [...new Set(others.filter((other) => other.kind !== "undo" && overlaps(other)).map((other) => other.session))];
}

function callsOf(home: Home, turn: Checkpoint): Checkpoint[] {
  const all = listed(home, turn.session).reverse();
  const later = all.slice(all.findIndex(({ id }) => id === turn.id) + 1);
  const next = later.findIndex(({ kind }) => kind === "turn");
  return readCheckpoints(later.slice(0, next < 0 ? undefined : next).filter(({ kind }) => kind === "call"));
}

function ownChanges(home: Home, { changes, before, at }: Checkpoint): Change[] {
  if (changes) return readValue(home, changes);
  return before ? changesSince(readValue<Snapshot>(home, before), at, new Scan(home, UNHURRIED)) : [];
}
