import { relative } from "node:path";
import { sharedGitFolder } from "../policy/facts/project.ts";
import { isWithin } from "../policy/paths/places.ts";
import { type Entry, foldersAbove, sameEntry } from "./entries.ts";
import type { Git } from "./git.ts";
import { indexEntry, type Repository, readTree, SUBMODULE, TREE, type TreeEntry } from "./repository.ts";
import { isInGitFolder, type Scan } from "./scan.ts";
import { type Checkout, type Snapshot, snapshotAfter, usualMode } from "./snapshot.ts";

export interface FileChange {
  kind: "file";
  name: string;
  before: Entry;
  after: Entry;
}

/** The name and values are as in `Repository`. A stash's value is its place in the list. */
export interface GitChange {
  kind: "index" | "ref" | "stash" | "config";
  checkout: string;
  name: string;
  before: string | null;
  after: string | null;
}

export type Change = FileChange | GitChange;
type Tree = Map<string, TreeEntry>;

export function gitValue(kind: GitChange["kind"], name: string, repository: Repository, tree: Tree): string | null {
  if (kind === "index") return indexEntry(repository, tree, name);
  if (kind === "stash") return repository.stashes.includes(name) ? String(repository.stashes.indexOf(name)) : null;
  return repository[kind === "ref" ? "refs" : "config"][name] ?? null;
}

export function isNoChange(change: Change): boolean {
  if (change.kind === "file") return sameEntry(change.before, change.after);
  return change.kind === "stash" ? !change.before === !change.after : change.before === change.after;
}

/** All that differs from a snapshot that was begun at the time `since`. */
export function changesSince(before: Snapshot, since: number, scan: Scan): Change[] {
  const after = snapshotAfter(before, scan);
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const paths = new Set([...Object.keys(before.files), ...Object.keys(after.files)]);
  const trees = new Map<Checkout, Tree>();
  const changes: Change[] = [];
  for (const old of before.checkouts) {
    const now = after.checkouts.find(({ checkout }) => checkout === old.checkout);
    if (!now) continue;
    const oldTree = readTree(scan.git(old.checkout), old.commit);
    const newTree = old.commit === now.commit ? oldTree : readTree(scan.git(old.checkout), now.commit);
    trees.set(old, oldTree).set(now, newTree);
    const moved = differences(oldTree, newTree);
    for (const path of moved) paths.add(path);
    const names = (repository: Repository) => ({
      index: [...moved, ...Object.keys(repository.staged)],
      ref: Object.keys(repository.refs).filter(
        (name) => !(old.elsewhere.includes(name) && now.elsewhere.includes(name)),
      ),
      stash: repository.stashes,
      config: Object.keys(repository.config),
    });
    for (const kind of ["index", "ref", "stash", "config"] as const) {
      for (const name of new Set([...names(old)[kind], ...names(now)[kind]])) {
        const values = { before: gitValue(kind, name, old, oldTree), after: gitValue(kind, name, now, newTree) };
        changes.push({ kind, checkout: old.checkout, name, ...values });
      }
    }
  }
  const roots = new Set(before.roots);
  const isListed = (path: string) => path in before.files || foldersAbove(path).some((folder) => roots.has(folder));
  for (const name of paths) {
    const [old, now] = [entryIn(before, name, trees, scan), entryIn(after, name, trees, scan)];
    // Git lists no empty folder, so only its age shows that one was there.
    const isUnlisted = !old && now?.kind === "folder" && !isListed(name);
    if (isUnlisted && Math.floor(scan.stat(name)?.birthtimeMs || Number.POSITIVE_INFINITY) <= since) continue;
    if (isKnown(old, now)) changes.push({ kind: "file", name, before: old, after: now });
  }
  return changes.filter((change) => !isNoChange(change));
}

/** A turn's changes: those of its calls, which also cover ignored files, and those between its two ends. */
export function joinChanges(calls: Change[], turn: Change[]): Change[] {
  const keyOf = (change: Change) => `${change.kind} ${change.kind === "file" ? "" : change.checkout} ${change.name}`;
  const joined = new Map<string, Change>();
  for (const change of calls) {
    const first = joined.get(keyOf(change)) ?? change;
    joined.set(keyOf(change), Object.assign({ ...change }, { before: first.before }));
  }
  for (const change of turn) {
    const seen = joined.get(keyOf(change));
    if (change.kind !== "file" || seen?.kind !== "file") joined.set(keyOf(change), change);
    else {
      const wasRead = (entry: Entry) => entry?.kind !== "unsaved" && !(entry?.kind === "file" && entry.checkedOut);
      if (wasRead(change.before)) seen.before = change.before;
      if (wasRead(change.after)) seen.after = change.after;
    }
  }
  return [...joined.values()].filter((change) => !isNoChange(change));
}

function differences(a: Tree, b: Tree): string[] {
  if (a === b) return [];
  const differs = (path: string) => a.get(path)?.id !== b.get(path)?.id || a.get(path)?.mode !== b.get(path)?.mode;
  return [...new Set([...a.keys(), ...b.keys()])].filter(differs);
}

/** Of what was passed over, only a removal or a new stamp can be seen. */
function isKnown(before: Entry, after: Entry): boolean {
  if (before?.kind === "unsaved" && !before.stamp) return after === null;
  return after?.kind !== "unsaved" || (after.stamp !== undefined && (before !== null || after.why !== "ignored"));
}

function entryIn({ files, checkouts }: Snapshot, path: string, trees: Map<Checkout, Tree>, scan: Scan): Entry {
  if (path in files) return files[path] ?? null;
  for (const checkout of checkouts) {
    const tree = isWithin(path, checkout.checkout) && !isInGitFolder(path) ? trees.get(checkout) : undefined;
    const committed = tree?.get(path);
    if (committed) return committedEntry(path, committed, checkout, scan.git(checkout.checkout));
  }
  const cover = foldersAbove(path).find((folder) => files[folder]?.kind === "unsaved");
  return cover ? { kind: "unsaved", why: "ignored" } : null;
}

export function committedEntry(
  path: string,
  { mode, id }: Pick<TreeEntry, "mode" | "id">,
  { checkout, checked, umask }: Pick<Checkout, "checkout" | "checked" | "umask">,
  git: Git,
): Entry {
  if (mode === SUBMODULE) return { kind: "unsaved", why: "repository" };
  if (mode === TREE) return { kind: "folder", mode: usualMode(mode, umask) };
  if (mode === "120000") return { kind: "link", target: git.run(["cat-file", "blob", id]).toString() };
  const checkedOut = checked ? undefined : { checkout, name: relative(checkout, path) };
  return { kind: "file", mode: usualMode(mode, umask), id, git: sharedGitFolder(checkout), checkedOut };
}
