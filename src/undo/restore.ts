import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "../base/config/home.ts";
import { problemOf, UserError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import type { Change, FileChange } from "./changes.ts";
import { type Checkpoint, listed, readCheckpoints, writeCheckpoint } from "./checkpoints.ts";
import { contentReader } from "./contents.ts";
import { keepCopy, keepValue, readCopy } from "./copies.ts";
import { type Entry, type FileEntry, linklessStat, realPath, stampOf } from "./entries.ts";
import { beforeUndoing } from "./limits.ts";
import { restoreObjects } from "./objects.ts";
import { DRAFT, type LeftAlone, type Plan, planUndo } from "./plan.ts";
import { type Attempt, restoreGit } from "./restore-git.ts";

export interface Undone extends Plan {
  /** The checkpoint that takes this undo back. Missing where there was nothing to do. */
  undoId?: string;
}

/** With the fingerprint of the plan that the owner saw, it refuses to do anything else. */
export function undo(home: Home, id: string, fingerprint?: string): Undone {
  const plan = planUndo(home, id);
  if (fingerprint !== undefined && fingerprint !== plan.fingerprint)
    throw new UserError("Something changed after the undo was shown, so nothing was undone. Ask for it again.");
  const undoId = plan.steps.length > 0 ? beforeUndoing(() => saveUndo(home, plan)) : undefined;

  const failed = new Map<Change, LeftAlone>();
  const attempt: Attempt = (steps, work) => {
    if (steps.length === 0 || steps.some((step) => failed.has(step))) return;
    const detail = problemOf(work);
    if (detail !== undefined) for (const change of steps) failed.set(change, { change, why: "failed", detail });
  };
  const files = plan.steps.filter((step) => step.kind === "file");
  const inGit = plan.steps.filter((step) => step.kind !== "file");
  for (const { objects } of [plan.checkpoint, ...plan.calls]) restoreObjects(home, objects);
  restoreFiles(home, files, attempt);
  restoreGit(inGit, attempt);

  if (failed.size === 0 && (undoId || plan.left.length === 0)) markUndone(home, plan);
  const steps = plan.steps.filter((step) => !failed.has(step));
  return { ...plan, steps, left: [...plan.left, ...failed.values()], undoId };
}

function saveUndo(home: Home, { checkpoint, calls, steps }: Plan): string {
  const id = newId();
  const at = Date.now();
  // The new checkpoint must not be younger than the copies that it needs, or pruning would take them first.
  for (const step of steps) {
    if (step.kind === "file" && step.after?.kind === "file") keepCopy(home, readCopy(home, step.after.id));
  }
  const reversed = steps.map((step) => ({ ...step, before: step.after, after: step.before }));
  const { session, project, label } = checkpoint;
  const undoes = [checkpoint, ...calls].map((each) => each.id);
  const record = { id, at, endedAt: at, session, project, label, notes: [], undoes };
  writeCheckpoint(home, { ...record, kind: "undo", changes: keepValue(home, reversed) });
  return id;
}

/** Undoing an undo puts what it took back in force again, and so on down the chain. */
function markUndone(home: Home, { checkpoint, calls }: Plan): void {
  const files = listed(home, checkpoint.session);
  const mark = (ids: Checkpoint["undoes"], undone: boolean) => {
    for (const each of readCheckpoints(files.filter(({ id }) => ids?.includes(id)))) {
      writeCheckpoint(home, { ...each, undone });
      mark(each.undoes, !undone);
    }
  };
  const ids = [checkpoint, ...calls].map(({ id }) => id);
  mark(ids, true);
}

/** The steps are sorted by name, so that a folder comes before what it holds. */
function restoreFiles(home: Home, steps: FileChange[], attempt: Attempt): void {
  const contentOf = contentReader(
    home,
    steps.map(({ before }) => before),
  );
  const each = (ordered: FileChange[], work: (step: FileChange) => void) => {
    for (const step of ordered) attempt([step], () => work(step));
  };
  const mustGo = ({ before, after }: FileChange) =>
    after && (!before || (before.kind === "folder") !== (after.kind === "folder"));

  each(steps.filter(mustGo).reverse(), ({ name, after }) => {
    checkUntouched(name, after);
    if (after?.kind !== "folder") return unlinkSync(name);
    rmSync(join(name, DRAFT), { force: true });
    rmdirSync(name);
  });
  each(steps, (step) => step.before && put(step.name, step.before, mustGo(step) ? null : step.after, contentOf));
  // A folder that may not be written to gets its mode only once it is filled.
  each(steps.toReversed(), ({ name, before }) => before?.kind === "folder" && chmodSync(name, before.mode));
}

function put(path: string, entry: NonNullable<Entry>, present: Entry, contentOf: (file: FileEntry) => Buffer): void {
  const content = entry.kind === "file" ? contentOf(entry) : "";
  checkUntouched(path, present);
  mkdirSync(dirname(path), { recursive: true });
  if (entry.kind === "folder") {
    if (!present) mkdirSync(path);
    chmodSync(path, entry.mode | 0o700);
    return;
  }
  const draft = join(dirname(path), DRAFT);
  rmSync(draft, { force: true });
  if (entry.kind === "link") symlinkSync(entry.target, draft);
  if (entry.kind === "file") {
    writeFileSync(draft, content, { flag: "wx", mode: 0o600 });
    chmodSync(draft, entry.mode);
  }
  renameSync(draft, path);
}

/** A session may still be at work, so the plan's look is repeated at the last moment. */
function checkUntouched(path: string, expected: Entry): void {
  if (realPath(dirname(path)) !== dirname(path)) throw new Error("A link now stands in its path.");
  const stats = linklessStat()(path);
  const isSame = {
    nothing: !stats,
    folder: stats?.isDirectory(),
    link: stats?.isSymbolicLink(),
    // The stamp's last part is left out, because removing another hard link to the file changes it.
    file: stats && expected?.kind === "file" && expected.stamp?.startsWith(stampOf(stats).replace(/\S+$/, "")),
    unsaved: false,
  }[expected?.kind ?? "nothing"];
  if (!isSame) throw new Error("It changed during the undo.");
}
