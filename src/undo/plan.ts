import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/config/home.ts";
import { type Change, type FileChange, type GitChange, gitValue, isNoChange } from "./changes.ts";
import { type Checkpoint, namesIn } from "./checkpoints.ts";
import { fingerprintOf } from "./copies.ts";
import { type Entry, foldersAbove, sameEntry } from "./entries.ts";
import { changesOf, findCheckpoint, sessionsBeside } from "./history.ts";
import { beforeUndoing, UNHURRIED } from "./limits.ts";
import { readRepository, readTree } from "./repository.ts";
import { Scan } from "./scan.ts";

export interface LeftAlone {
  change: Change;
  why: "changed-since" | "not-saved" | "cannot-save" | "only-copy" | "failed";
  detail?: string;
}

export interface Plan {
  checkpoint: Checkpoint;
  /** For a turn, its calls. */
  calls: Checkpoint[];
  /** Each goes from `after`, which is how it stands now, back to `before`. */
  steps: Change[];
  left: LeftAlone[];
  /** False where it cannot be known what has changed since. */
  certain: boolean;
  /** The other sessions that work in the same checkout. */
  sharedWith: string[];
  /** What cannot be taken back. */
  notes: string[];
  /** It stays the same as long as the steps do. */
  fingerprint: string;
}

type Verdict = Change | LeftAlone;

/** A file is written under this name and then renamed, so that it is never there by half. */
export const DRAFT = ".tapgate-undo";

/** What undoing a call, a turn or an undo would do. It changes nothing in the project. */
export function planUndo(home: Home, id: string): Plan {
  const checkpoint = findCheckpoint(home, id);
  return beforeUndoing(() => plan(home, checkpoint));
}

function plan(home: Home, checkpoint: Checkpoint): Plan {
  const { calls, changes, certain } = changesOf(home, checkpoint);
  // The scan copies what stands there now, which is what lets the undo be undone.
  const scan = new Scan(home, { ...UNHURRIED, checkpointBytes: UNHURRIED.totalBytes / 2 });
  const files = changes.filter((change) => change.kind === "file");
  const inGit = changes.filter((change) => change.kind !== "file");
  const checkouts = [...new Set(inGit.map(({ checkout }) => checkout))];
  const ofFiles = planFiles(files, scan, checkpoint.at);
  const keepsStashes = ofFiles.some((verdict) => "why" in verdict);
  const verdicts = [...ofFiles, ...checkouts.flatMap((checkout) => planGit(checkout, inGit, scan, keepsStashes))];
  const steps = verdicts.filter((verdict) => "kind" in verdict);
  const essence = (value: Entry | string) => (typeof value === "object" && value?.kind === "file" ? value.id : value);
  return {
    checkpoint,
    calls,
    steps,
    left: verdicts.filter((verdict) => "why" in verdict),
    certain,
    sharedWith: sessionsBeside(home, checkpoint),
    notes: [checkpoint, ...calls].flatMap(({ notes }) => notes),
    fingerprint: fingerprintOf(steps.map(({ kind, name, after }) => [kind, name, essence(after)])),
  };
}

function planFiles(changes: FileChange[], scan: Scan, savedAt: number): Verdict[] {
  const left: LeftAlone[] = [];
  const steps = new Map<string, FileChange>();
  const leave = (change: FileChange, why: LeftAlone["why"]) => {
    steps.delete(change.name);
    left.push({ change, why });
  };
  for (const change of changes.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const { name, before, after } = change;
    const now = scan.add(name);
    // A folder cannot be swapped for a file in one step, so an undo that was killed may have left neither.
    const isHalfDone = !now && before && after && (before.kind === "folder") !== (after.kind === "folder");
    if (sameEntry(now, before)) continue;
    if (before?.kind === "unsaved") leave(change, "not-saved");
    else if (now?.kind === "unsaved") leave(change, "cannot-save");
    else if (!sameEntry(now, after) && !isHalfDone) leave(change, "changed-since");
    else steps.set(name, { ...change, after: now });
  }

  // A file that is older than the checkpoint was moved here, perhaps from a place that was not saved.
  if (left.some(({ why }) => why === "not-saved")) {
    const returning = new Set(changes.map(({ before }) => before?.kind === "file" && before.id));
    for (const step of steps.values()) {
      const isOld = (scan.stat(step.name)?.birthtimeMs ?? 0) < savedAt;
      if (step.after?.kind === "file" && isOld && !step.before && !returning.has(step.after.id))
        leave(step, "only-copy");
    }
  }

  const goes = (path: string) => steps.get(path)?.before === null || path.endsWith(`/${DRAFT}`);
  for (const step of [...steps.values()].reverse()) {
    const removesFolder = step.after?.kind === "folder" && step.before?.kind !== "folder";
    if (removesFolder && !namesIn(step.name).every((name) => goes(join(step.name, name)))) leave(step, "changed-since");
  }
  const canHold = (folder: string) =>
    steps.has(folder) ? steps.get(folder)?.before?.kind === "folder" : (scan.stat(folder)?.isDirectory() ?? true);
  for (const step of steps.values()) {
    if (step.before && !foldersAbove(step.name).every(canHold)) leave(step, "changed-since");
  }
  return [...steps.values(), ...left];
}

/** A stash has to stay while a file that it may hold is not put back. */
function planGit(checkout: string, all: GitChange[], scan: Scan, keepsStashes: boolean): Verdict[] {
  const changes = all.filter((change) => change.checkout === checkout);
  if (!existsSync(join(checkout, ".git"))) return changes.map((change) => ({ change, why: "changed-since" }));
  const repository = readRepository(scan.git(checkout));
  const tree = readTree(
    scan.git(checkout),
    changes.some(({ kind }) => kind === "index") ? repository.commit : undefined,
  );
  return changes.flatMap((change): Verdict | [] => {
    const now = gitValue(change.kind, change.name, repository, tree);
    if (isNoChange({ ...change, after: now })) return [];
    const branch = change.name === "HEAD" ? change.before : change.name;
    const isInUse = change.kind === "ref" && repository.elsewhere.includes(branch ?? "");
    if (isInUse || !isNoChange({ ...change, before: now })) return { change, why: "changed-since" };
    if (keepsStashes && change.kind === "stash" && !change.before) return { change, why: "only-copy" };
    return { ...change, after: now };
  });
}
