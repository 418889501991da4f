import { dirname } from "node:path";
import { diffLines } from "diff";
import { attempt } from "../base/errors.ts";
import { readRegularFile } from "../base/regular-file.ts";
import { isWithin } from "../policy/paths/places.ts";
import { contentId, fingerprintOf } from "./copies.ts";
import { type Entry, foldersAbove, withRealParent } from "./entries.ts";
import type { Git } from "./git.ts";
import { LIMITS, type Problem, problemFrom } from "./limits.ts";
import { commitOf, indexEntry, parseStash, type Repository, readTree } from "./repository.ts";
import { isInGitFolder, Scan } from "./scan.ts";
import { type Snapshot, snapshotBefore } from "./snapshot.ts";
import { checkoutOf, narrowed, type Targets } from "./targets.ts";

const COUNTED_FILES = 200;
const DIFF_MS = 100;

export interface LostFile {
  path: string;
  /** Against what git has of it. Missing for a link, a binary or huge file, and past the first 200 files. */
  lines?: { added: number; removed: number };
}

export interface Loss {
  /** The files whose present state git cannot give back. */
  files: LostFile[];
  /** The commits that no other ref would hold. */
  commits: { checkout: string; id: string; subject: string }[];
  stashes: { checkout: string; id: string; message: string }[];
  /** The build output that goes, which is not saved. */
  output: string[];
  /** All that the call was found to reach, whether or not git has it. */
  roots: string[];
  /** Why it cannot all be saved. After any but "too-large" and "unreadable", the lists are empty. */
  problem?: Problem;
  /** It stays the same as long as what would be lost does. Missing where that is not known. */
  fingerprint?: string;
}

/** A lost file, and the blob that git would still have of it. */
interface Candidate {
  path: string;
  entry: Entry;
  staged?: string | null;
  git?: Git;
  kept?: string;
}

/** What a call would destroy. It saves nothing, and never throws. */
export function previewLoss(given: Targets, limits = LIMITS, countsLines = true): Loss {
  try {
    const scan = new Scan(undefined, limits);
    const targets = narrowed(given, scan);
    const snapshot = snapshotBefore(targets, scan);
    const candidates = [...removed(snapshot, scan), ...discarded(targets, snapshot, scan)];
    const files = [...new Map(candidates.map((file) => [file.path, file])).values()];
    const dropped = (targets.drops ?? []).flatMap((drop) => {
      const repository = snapshot.checkouts.find(({ checkout }) => checkout === checkoutOf(drop.dir));
      return repository ? { ...drop, repository } : [];
    });
    const stashes = dropped.flatMap(({ ref, repository }) => lostStashes(ref, repository));
    const commits = snapshot.checkouts.flatMap((repository) => {
      const drops = dropped.filter((drop) => drop.repository === repository && !STASH.test(drop.ref));
      return drops.length > 0 ? lostCommits(drops, repository, scan.git(repository.checkout)) : [];
    });
    const states = files.map(({ path, entry, staged }) => [path, entry?.kind === "file" ? entry.id : entry, staged]);
    const { roots } = snapshot;
    const isOutput = (entry: Entry | undefined) => entry?.kind === "unsaved" && entry.why === "build-output";
    return {
      files: countsLines ? withLines(files) : files.map(({ path }) => ({ path })),
      commits,
      stashes,
      output: pathsBeneathRoots(snapshot).filter((path) => isOutput(snapshot.files[path])),
      roots,
      problem: scan.problem,
      fingerprint: fingerprintOf([states, commits, stashes]),
    };
  } catch (error) {
    return { files: [], commits: [], stashes: [], output: [], roots: [], problem: problemFrom(error) };
  }
}

export function losesNothing({ files, commits, stashes, problem }: Loss): boolean {
  return !problem && files.length + commits.length + stashes.length === 0;
}

function pathsBeneathRoots({ roots, files }: Snapshot): string[] {
  const named = new Set(roots);
  return Object.keys(files).filter((path) => [path, ...foldersAbove(path)].some((each) => named.has(each)));
}

function removed(snapshot: Snapshot, scan: Scan): Candidate[] {
  const { roots, files } = snapshot;
  const trees = new Map<Git, ReturnType<typeof readTree>>();
  return pathsBeneathRoots(snapshot).flatMap((path): Candidate | [] => {
    const entry = files[path];
    if (!entry || entry.kind === "folder" || (entry.kind === "file" && entry.git)) return [];
    if (entry.kind === "unsaved" && entry.why === "build-output") return [];
    // A repository that goes is named once, and not by each of its files.
    if (isInGitFolder(path))
      return path.endsWith("/.git/HEAD")
        ? { path: dirname(path), entry: { kind: "unsaved", why: "repository", stamp: repositoryStamp(path, files) } }
        : [];
    const checkout = checkoutOf(dirname(path));
    if (!checkout) return { path, entry };
    const git = scan.git(checkout);
    const inside = () =>
      roots.some((root) => isWithin(checkout, root)) ? [checkout] : roots.filter((root) => isWithin(root, checkout));
    const tree = trees.get(git) ?? readTree(git, commitOf(git), { paths: inside() });
    trees.set(git, tree);
    const kept = tree.get(path)?.id;
    const id = entry.kind === "link" ? contentId(Buffer.from(entry.target)) : entry.kind === "file" && entry.id;
    return id === kept ? [] : { path, entry, git, kept };
  });
}

/** Its objects' names change with each commit. */
function repositoryStamp(head: string, files: Snapshot["files"]): string {
  return fingerprintOf(Object.keys(files).filter((path) => isWithin(path, dirname(head))));
}

function discarded({ discards = [] }: Targets, { checkouts, files }: Snapshot, scan: Scan): Candidate[] {
  return discards.flatMap((discard) => {
    const root = withRealParent(discard.path);
    const repository = checkouts.find(({ checkout }) => checkout === checkoutOf(root));
    if (!repository) return [];
    const git = scan.git(repository.checkout);
    const changed = [...repository.unstaged, ...(discard.staged ? Object.keys(repository.staged) : [])];
    const paths = changed.filter((path) => isWithin(path, root));
    const tree = readTree(git, repository.commit, { paths });
    return paths.map((path) => {
      const staged = indexEntry(repository, tree, path);
      const kept = discard.staged ? tree.get(path)?.id : staged?.split(" ")[1];
      return { path, entry: files[path] ?? null, staged, git, kept };
    });
  });
}

function withLines(files: Candidate[]): LostFile[] {
  const counted = files.slice(0, COUNTED_FILES);
  const blobs = new Map(
    [...new Set(counted.flatMap(({ git }) => git ?? []))].flatMap((git) => [
      ...git.blobs(counted.flatMap((file) => (file.git === git && file.kept) || [])),
    ]),
  );
  const deadline = Date.now() + 5 * DIFF_MS;
  return files.map(({ path, entry, kept }, at) => {
    if (at >= COUNTED_FILES || Date.now() > deadline || (entry && entry.kind !== "file")) return { path };
    const old = blobs.get(kept ?? "") ?? Buffer.of();
    const now = entry ? attempt(() => readRegularFile(path, 1024 * 1024)) : Buffer.of();
    if (!now || now.includes(0) || old.includes(0)) return { path };
    const parts = diffLines(old.toString(), now.toString(), { timeout: DIFF_MS, stripTrailingCr: true });
    const count = (side: "added" | "removed") =>
      parts?.reduce((sum, part) => sum + (part[side] ? part.count : 0), 0) ?? 0;
    return parts ? { path, lines: { added: count("added"), removed: count("removed") } } : { path };
  });
}

const STASH = /^(?:refs\/)?stash(?:@\{(\d+)\})?$/;

function lostStashes(ref: string, { checkout, stashes }: Repository): Loss["stashes"] {
  const [isStash, number] = STASH.exec(ref) ?? [];
  const lost = stashes.toReversed().filter((_, at) => isStash && (number === undefined || at === Number(number)));
  return lost.map((line) => ({ checkout, ...parseStash(line) }));
}

function lostCommits(drops: { ref: string; to?: string }[], { checkout, refs }: Repository, git: Git): Loss["commits"] {
  const branch = refs.HEAD?.startsWith("refs/") ? refs.HEAD : "HEAD";
  const fullName = (ref: string) => (ref === "HEAD" ? branch : ref in refs ? ref : `refs/heads/${ref}`);
  const going = drops.map(({ ref }) => fullName(ref)).filter((name) => name in refs);
  const staying = Object.keys(refs).filter((name) => !going.includes(name) && (name !== "HEAD" || branch === "HEAD"));
  const kept = [...staying, ...drops.flatMap(({ to }) => to ?? [])].map((name) => `^${name}`);
  if (going.length === 0) return [];
  const args = ["rev-list", "--ignore-missing", "--topo-order", "--format=oneline", "--stdin", "--not", "--remotes"];
  return git.list(args, "\n", `${[...going, ...kept].join("\n")}\n`).map((line) => {
    const [id = "", ...words] = line.split(" ");
    return { checkout, id, subject: words.join(" ") };
  });
}
