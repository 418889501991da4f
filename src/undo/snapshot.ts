import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { gitFolder, sharedGitFolder } from "../policy/facts/project.ts";
import { isLog, isToolsOwn } from "../policy/paths/build-output.ts";
import { isWithin } from "../policy/paths/places.ts";
import { namesIn } from "./checkpoints.ts";
import { type Entry, foldersAbove, realPath, stampOf, withRealParent } from "./entries.ts";
import {
  indexBytes,
  type Repository,
  readRepository,
  readStatus,
  readTree,
  type Status,
  SUBMODULE,
  TREE,
  trustedFiles,
} from "./repository.ts";
import { type Committed, looksLikeOutput, type Scan } from "./scan.ts";
import { type Scope, scopeOf, type Targets } from "./targets.ts";

/** With a larger index, of some 20,000 files, a look at each committed file would cost more than `git status`. */
const SMALL_INDEX_BYTES = 2 * 1024 * 1024;
/** The room for ignored files that a call does not name, and what each takes of it at least. */
const SMALL_IGNORED_BYTES = 4 * 1024 * 1024;
const LEAST_BYTES = 16 * 1024;
const SPARE_MS = 500;
/** Where git keeps a merge or rebase that has stopped halfway. */
const UNFINISHED = `rebase-merge rebase-apply sequencer MERGE_HEAD MERGE_MSG MERGE_MODE REBASE_HEAD CHERRY_PICK_HEAD
  REVERT_HEAD`.split(/\s+/);

export interface Checkout extends Repository {
  /** The tracked paths that differ from the index, and the untracked ones. */
  unstaged: string[];
  untracked: string[];
  /** Each committed file that is not listed was seen to have the commit's bytes and the usual mode. */
  checked: boolean;
  umask: number;
}

/** How things stood at one moment. In a checkout, a path that `files` leaves out is as in the commit. */
export interface Snapshot {
  roots: string[];
  checkouts: Checkout[];
  files: Record<string, Entry>;
  /** It holds the small ignored files too. */
  withIgnored?: boolean;
}

export function snapshotBefore(targets: Targets, scan: Scan): Snapshot {
  const discarded = (targets.discards ?? []).map(({ path }) => withRealParent(path));
  const snapshot = takeSnapshot(scopeOf(targets, scan), scan, (path) => discarded.some((root) => isWithin(path, root)));
  if (!targets.ignoredIn?.length) return snapshot;
  addSmallIgnored(scan);
  return { ...snapshot, withIgnored: true };
}

/** Saves the ignored files, and then the folders, that fit whole. Logs, output and tools' hidden folders stay out. */
function addSmallIgnored(scan: Scan): void {
  let room = SMALL_IGNORED_BYTES;
  const isFolder = (path: string) => scan.stat(path)?.isDirectory() === true;
  const isLeftOut = (path: string) =>
    isLog(path) ||
    isToolsOwn(basename(path)) ||
    (isFolder(path) && (basename(path).startsWith(".") || looksLikeOutput(path)));
  const ignored = Object.entries(scan.files).flatMap(([path, entry]) =>
    entry?.kind === "unsaved" && entry.why === "ignored" && !isLeftOut(path) ? path : [],
  );
  for (const root of ignored.sort((a, b) => Number(isFolder(a)) - Number(isFolder(b)))) {
    const paths = [root];
    let size = 0;
    for (const path of paths) {
      size += Math.max(scan.stat(path)?.size ?? 0, LEAST_BYTES);
      const names = isFolder(path) && size <= room ? namesIn(path) : [];
      if (names.length * LEAST_BYTES > room) size = Infinity;
      if (size > room) break;
      paths.push(...names.map((name) => join(path, name)).filter((each) => !isLeftOut(each)));
    }
    // These are a bonus, for which the checkpoint must not run out of time.
    if (size > room || scan.deadline - Date.now() < SPARE_MS) continue;
    room -= size;
    delete scan.files[root];
    for (const path of paths) scan.add(path);
  }
}

/** Looks again at all that `before` covers. */
export function snapshotAfter(before: Snapshot, scan: Scan): Snapshot {
  const checkouts = before.checkouts.map(({ checkout }) => checkout).filter((dir) => existsSync(join(dir, ".git")));
  const after = takeSnapshot({ roots: before.roots, checkouts }, scan);
  if (before.withIgnored) addSmallIgnored(scan);
  for (const [path, entry] of Object.entries(before.files)) {
    const now = after.files[path];
    if (entry?.kind === "unsaved" && !entry.stamp && scan.stat(path)) after.files[path] ??= entry;
    // A file that was saved stays in view, though git may have come to ignore it.
    else if (entry?.kind !== "unsaved" && now?.kind === "unsaved" && now.why === "ignored") delete after.files[path];
    scan.add(path);
  }
  return { ...after, withIgnored: before.withIgnored };
}

/** The mode that git gives a file or folder that it checks out. */
export function usualMode(gitMode: string, umask: number): number {
  return (gitMode === "100644" ? 0o666 : 0o777) & ~umask;
}

function takeSnapshot({ roots, checkouts }: Scope, scan: Scan, isDiscarded = (_path: string) => false): Snapshot {
  scan.addTrees(roots);
  return { roots, checkouts: checkouts.map((dir) => addCheckout(dir, scan, isDiscarded)), files: scan.files };
}

function addCheckout(checkout: string, scan: Scan, isDiscarded: (path: string) => boolean): Checkout {
  const git = scan.git(checkout);
  const status = readStatus(git);
  const repository = readRepository(git, status);
  const own = realPath(gitFolder(checkout));
  const checked = indexBytes(checkout) <= SMALL_INDEX_BYTES;
  const tree = readTree(git, checked ? status.commit : undefined, { sizes: true });
  const committed = { checkout, tree, gitFolder: sharedGitFolder(checkout) };
  const umask = process.umask();
  const add = (path: string) => {
    const entry = scan.add(path, committed);
    for (const folder of foldersAbove(path, checkout)) scan.add(folder);
    return entry;
  };

  // What is about to be lost has the first claim on the limits.
  const changed = [...Object.keys(status.staged), ...status.unstaged];
  for (const path of changed.filter(isDiscarded)) {
    // Git clears away a folder that stands where it wants a file.
    if (add(path)?.kind === "folder" && tree.get(path)?.mode !== SUBMODULE) scan.addTrees([path]);
    scan.require(path);
  }
  changed.forEach(add);
  const untracked = status.untracked.filter((path) => !leaveOut(path, checkout, scan));
  untracked.forEach(add);
  for (const path of unlikeCommit(committed, status, umask, scan)) {
    add(path);
    if (isDiscarded(path)) scan.require(path);
  }
  for (const path of status.ignored) {
    const stats = isLog(path) || isToolsOwn(basename(path)) ? undefined : scan.stat(path);
    scan.files[path] ??= { kind: "unsaved", why: "ignored", ...(stats?.isFile() && { stamp: stampOf(stats) }) };
  }
  scan.addTrees(UNFINISHED.map((name) => join(own, name)));
  return { ...repository, unstaged: status.unstaged, untracked, checked, umask };
}

/** Notes an untracked path as unsaved if it is build output that nobody has ignored, or another repository. */
function leaveOut(path: string, checkout: string, scan: Scan): boolean {
  const output = [path, ...foldersAbove(path, checkout)].findLast((each) => isToolsOwn(basename(each)));
  if (path.endsWith("/")) scan.files[path.slice(0, -1)] ??= { kind: "unsaved", why: "repository" };
  else if (output) scan.files[output] ??= { kind: "unsaved", why: "build-output" };
  return path.endsWith("/") || output !== undefined;
}

/** What git may call unchanged, though its bytes or mode are not the commit's. */
function unlikeCommit({ checkout, tree }: Committed, status: Status, umask: number, scan: Scan): string[] {
  const trusted = tree.size > 0 ? trustedFiles(scan.git(checkout), status) : undefined;
  return [...tree].flatMap(([path, { mode, size }]) => {
    const stats = scan.stat(path);
    if (mode === SUBMODULE) return [];
    if (!stats || stats.isSymbolicLink() || (stats.mode & 0o7777) !== usualMode(mode, umask)) return path;
    return (mode === TREE ? stats.isDirectory() : stats.size === size && trusted?.has(path)) ? [] : path;
  });
}
