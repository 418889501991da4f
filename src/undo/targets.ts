import { existsSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { attempt } from "../base/errors.ts";
import { areManyPlainFiles, MANY_FILES } from "../policy/facts/git-facts.ts";
import { listFolder } from "../policy/facts/machine-facts.ts";
import { findCheckout, findProject, gitFolder } from "../policy/facts/project.ts";
import { isToolsOwn, mayHoldData } from "../policy/paths/build-output.ts";
import { couldMatch } from "../policy/paths/globs.ts";
import { isIgnoreFile } from "../policy/paths/undoable.ts";
import { foldersAbove, realPath, withRealParent } from "./entries.ts";
import { outOfTime } from "./limits.ts";
import { commitOf, indexBytes, pathspec } from "./repository.ts";
import { isInGitFolder, type Scan } from "./scan.ts";

/** A smaller index cannot list many files. */
const LARGE_INDEX_BYTES = 64 * MANY_FILES;
/** These lead to what the hook itself has open, and not to what the call will. */
const STREAM = /^\/dev\/(std|fd\/)/;

/** What a call may change. Every path is absolute, and need not exist. */
export interface Targets {
  /** Removed, moved away or moved onto, with all beneath. Only a last slash follows a link. Also a worktree. */
  removes?: string[];
  /** Whatever has such a name is removed from beneath the folder. */
  sweeps?: { path: string; names: string[] }[];
  /** Made, overwritten or edited, through any link. */
  writes?: string[];
  /** Git discards the tracked changes at or beneath the path; with `staged`, those in the index too. */
  discards?: { path: string; staged: boolean }[];
  /** Git removes what is untracked at or beneath the path; with `ignored`, what it ignores too. */
  cleans?: { path: string; ignored: boolean }[];
  /** A branch, HEAD, `stash@{N}` or the whole `stash` is deleted, or moved to the revision `to`. */
  drops?: { dir: string; ref: string; to?: string }[];
  /** Git puts the files of a revision in place, over any ignored or untracked ones in their way. */
  brings?: { dir: string; revision: string }[];
  /** Folders whose checkout may change in any other way: its index, its refs, or by code that cannot be read. */
  checkouts?: string[];
  /** Those of them where it may reach ignored files too. The small ones are saved, in case. */
  ignoredIn?: string[];
}

export interface Scope {
  /** All at and beneath these is saved. */
  roots: string[];
  /** Their uncommitted work, index, refs and stashes are saved. */
  checkouts: string[];
}

export function checkoutOf(path: string): string | undefined {
  return findCheckout(realPath(path));
}

/** Finds what a sweep would take, and leaves a folder of many committed files to git, which need not open them. */
export function narrowed({ sweeps = [], ...targets }: Targets, scan: Scan): Targets {
  const { removes = [], discards = [] } = targets;
  const cleans = (targets.cleans ?? []).map(({ path, ignored }) => ({
    path,
    ignored: ignored || changesIgnoreRules(targets, path, scan),
  }));
  const named = [...removes, ...sweeps.flatMap(({ path, names }) => filesNamedLike(names, path, scan))];
  const large = new Set(named.filter((path) => isLargeAndTracked(path, scan)));
  return {
    ...targets,
    removes: named.filter((path) => !large.has(path)),
    discards: [...discards, ...[...large].map((path) => ({ path, staged: true }))],
    cleans: [...cleans, ...[...large].map((path) => ({ path, ignored: true }))],
  };
}

/** Then `git clean` may take what git ignores now. */
function changesIgnoreRules({ removes = [], writes = [], discards = [] }: Targets, path: string, scan: Scan): boolean {
  if ([...removes, ...writes].some(isIgnoreFile)) return true;
  const checkout = discards.length > 0 ? checkoutOf(path) : undefined;
  if (!checkout) return false;
  const git = scan.git(checkout);
  return git.list([...git.withoutFilters(), "status", "-z", "-uno", "--", ":(glob)**/.gitignore"]).length > 0;
}

function filesNamedLike(names: string[], path: string, scan: Scan, isFolder = true): string[] {
  if (Date.now() > scan.deadline) throw outOfTime();
  if (names.some((name) => couldMatch(name, basename(path), true))) return [path];
  if (!isFolder || (isToolsOwn(basename(path)) && !mayHoldData(path))) return [];
  return listFolder(path).flatMap(({ name, kind }) =>
    filesNamedLike(names, `${path}/${name}`, scan, kind === "folder"),
  );
}

function isLargeAndTracked(path: string, scan: Scan): boolean {
  const checkout = scan.stat(path)?.isDirectory() && !isInGitFolder(path) ? findCheckout(path) : undefined;
  if (!checkout || checkout === path || indexBytes(checkout) < LARGE_INDEX_BYTES) return false;
  const git = scan.git(checkout);
  return areManyPlainFiles(git.list(["ls-files", "-vz", "--stage", "--", pathspec(git, path)]));
}

export function scopeOf(targets: Targets, scan: Scan): Scope {
  const { removes = [], writes = [], discards = [], cleans = [], drops = [], brings = [], checkouts = [] } = targets;
  const removed = removes.map((path) => (path.endsWith("/") ? realPath(path) : withRealParent(path)));
  const paths = [
    ...removed,
    ...removed.flatMap(ownGitFolder),
    ...writes.filter((path) => !STREAM.test(path)).flatMap((path) => linkChain(withRealParent(path))),
    ...cleans.flatMap((clean) => untrackedAt(clean, scan)),
    ...brings.flatMap((brought) => inTheWay(brought, scan)),
  ];
  const dirs = [
    // A home folder that is kept in git is no project.
    ...checkouts.filter((dir) => findProject(dir) === checkoutOf(dir)),
    ...discards.map(({ path }) => withRealParent(path)),
    ...[...drops, ...brings].map(({ dir }) => dir),
  ];
  return {
    // Starting from the first folder that is missing lets an undo remove those that the call makes.
    roots: [...new Set(paths.map((path) => foldersAbove(path).findLast((dir) => !scan.stat(dir)) ?? path))],
    checkouts: [...new Set(dirs.flatMap((dir) => checkoutOf(dir) ?? []))],
  };
}

/** A worktree's index and HEAD lie in the main repository, and go with it. */
function ownGitFolder(path: string): string[] {
  return existsSync(join(gitFolder(path), "commondir")) ? [realPath(gitFolder(path))] : [];
}

function linkChain(path: string, seen: string[] = []): string[] {
  if (seen.includes(path)) return seen;
  const target = attempt(() => readlinkSync(path));
  return target ? linkChain(withRealParent(resolve(dirname(path), target)), [...seen, path]) : [...seen, path];
}

function untrackedAt({ path, ignored }: { path: string; ignored: boolean }, scan: Scan): string[] {
  const checkout = checkoutOf(path);
  if (!checkout) return [];
  const git = scan.git(checkout);
  const flags = ["-z", "--others", "--directory", ...(ignored ? [] : ["--exclude-standard"])];
  return git.list(["ls-files", ...flags, "--", pathspec(git, realPath(path))]).map((name) => resolve(checkout, name));
}

function inTheWay({ dir, revision }: { dir: string; revision: string }, scan: Scan): string[] {
  const checkout = checkoutOf(dir);
  if (!checkout) return [];
  const git = scan.git(checkout);
  const [from, to] = [commitOf(git), commitOf(git, revision)];
  if (!from || !to) return [];
  return git.list(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", from, to]).flatMap((name) => {
    const path = join(checkout, name);
    const notFolder = foldersAbove(path, checkout).find((folder) => scan.stat(folder)?.isDirectory() === false);
    return notFolder ?? (scan.stat(path) ? path : []);
  });
}
