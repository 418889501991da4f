import { existsSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { readRegularFile } from "../base/regular-file.ts";
import { isCompiled, listFolder } from "../policy/facts/machine-facts.ts";
import { findCheckout, sharedGitFolder } from "../policy/facts/project.ts";
import {
  dataInOutput,
  holdsNothingBuilt,
  isData,
  isToolsOwn,
  mayBeOutput,
  SCRATCH_FOLDER,
} from "../policy/paths/build-output.ts";
import { isWithin } from "../policy/paths/places.ts";
import { contentId, keepCopy, renewCopy } from "./copies.ts";
import { bornAt, type Entry, type FileEntry, foldersAbove, linklessStat, stampOf } from "./entries.ts";
import { Git } from "./git.ts";
import { type Limits, outOfTime, type Problem } from "./limits.ts";
import { commitOf, readTree, type TreeEntry } from "./repository.ts";

/** Copying a file of this size is quicker than asking git whether it has it. */
const SMALL_FILE_BYTES = 1024 * 1024;
/** The coarsest step of a file system's clock. */
const SETTLED_MS = 2000;
const DISK = { list: listFolder, isCompiled };

/** What the last commit holds of the files that are being read. */
export interface Committed {
  checkout: string;
  tree: Map<string, TreeEntry>;
  /** Missing where the repository itself may go. */
  gitFolder?: string;
}

/** One pass over files, within the limits of a checkpoint. Without a home it copies nothing. */
export class Scan {
  readonly files: Record<string, Entry> = {};
  readonly stat = linklessStat();
  readonly deadline: number;
  /** The first thing that is about to be lost and could not be saved. */
  problem: Problem | undefined;
  #bytes = 0;
  #gits = new Map<string, Git>();

  constructor(
    private readonly home: Home | undefined,
    private readonly limits: Limits,
    private readonly earlier: Record<string, Entry> = {},
  ) {
    this.deadline = Date.now() + limits.checkpointMs;
  }

  git(checkout: string): Git {
    const git = this.#gits.get(checkout) ?? new Git(checkout, this.deadline);
    this.#gits.set(checkout, git);
    return git;
  }

  /** Notes one path, and of a folder only the folder itself. */
  add(path: string, committed?: Committed): Entry {
    if (Date.now() > this.deadline) throw outOfTime();
    if (!(path in this.files)) this.files[path] = this.#read(path, committed);
    return this.files[path] ?? null;
  }

  /** Marks a path as one that the call is known to destroy. */
  require(path: string): void {
    const entry = this.files[path];
    if (entry?.kind !== "unsaved") return;
    if (entry.why === "too-large") this.problem ??= { why: entry.why, detail: `${path} is too large to save.` };
    if (entry.why === "unreadable") this.problem ??= { why: entry.why, detail: `${path} cannot be read.` };
  }

  /** Notes all at and beneath each root, but for build output. */
  addTrees(roots: string[]): void {
    const byCheckout = new Map<string | undefined, string[]>();
    for (const root of roots) {
      const stats = this.stat(root);
      const asksGit = stats && (stats.isDirectory() || stats.size > SMALL_FILE_BYTES || isToolsOwn(basename(root)));
      const checkout = asksGit && !isInGitFolder(root) ? findCheckout(dirname(root)) : undefined;
      if (!byCheckout.has(checkout)) byCheckout.set(checkout, []);
      byCheckout.get(checkout)?.push(root);
    }
    for (const [checkout, paths] of byCheckout) {
      const committed = checkout ? this.#committed(checkout, paths, roots) : undefined;
      for (const path of paths) {
        if (committed && liesInOutput(path, committed)) this.files[path] = { kind: "unsaved", why: "build-output" };
        else this.#walk(path, roots, committed);
      }
    }
  }

  #walk(path: string, roots: string[], committed?: Committed): void {
    if (this.#isBuildOutput(path, committed)) {
      this.files[path] ??= { kind: "unsaved", why: "build-output" };
      for (const data of dataInOutput(path, DISK)) this.#walk(data, roots, committed);
      return;
    }
    if (this.add(path, committed)?.kind === "folder") {
      const names = attempt(() => readdirSync(path));
      if (!names) this.files[path] = { kind: "unsaved", why: "unreadable" };
      const inner = names?.includes(".git") ? this.#committed(path, [path], roots) : committed;
      for (const name of names ?? []) this.#walk(`${path}/${name}`, roots, inner);
    }
    this.require(path);
  }

  #committed(checkout: string, paths: string[], roots: string[]): Committed {
    const gitFolder = sharedGitFolder(checkout);
    const git = this.git(checkout);
    const mayGo = roots.some((root) => isWithin(gitFolder, root) || isWithin(join(gitFolder, "objects"), root));
    // Where everything is copied, git only tells source from build output, and a broken repository is no obstacle.
    if (mayGo) return { checkout, tree: attempt(() => readTree(git, commitOf(git))) ?? new Map() };
    return { checkout, tree: readTree(git, commitOf(git), { paths, sizes: true }), gitFolder };
  }

  #isBuildOutput(path: string, committed?: Committed): boolean {
    if (committed?.tree.has(path) || isInGitFolder(path)) return false;
    const name = basename(path);
    if (!looksLikeOutput(path)) return false;
    const stats = this.stat(path);
    if (!stats || stats.isSymbolicLink() || existsSync(join(path, ".git"))) return false;
    if (isToolsOwn(name)) return true;
    if (!committed || !stats.isDirectory()) return false;
    return attempt(() => this.git(committed.checkout).run(["check-ignore", "-q", path])) !== undefined;
  }

  #read(path: string, committed?: Committed): Entry {
    const stats = this.stat(path);
    // A name that is not UTF-8 reaches us altered, and cannot be opened.
    if (!stats) return path.includes("\uFFFD") ? { kind: "unsaved", why: "unreadable" } : null;
    if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
    if (stats.isDirectory()) return { kind: "folder", mode: stats.mode & 0o7777 };
    return stats.isFile() ? this.#readFile(path, stats, committed) : { kind: "unsaved", why: "special" };
  }

  #readFile(path: string, stats: Stats, committed?: Committed): Entry {
    const { size } = stats;
    const mode = stats.mode & 0o7777;
    const git = committed?.gitFolder;
    const blob = git ? committed.tree.get(path) : undefined;
    const mayBeInGit = blob?.size === size;

    const stamp = stampOf(stats);
    const fits = size <= this.limits.fileBytes && this.#bytes + size <= this.limits.checkpointBytes;
    const tooLarge: Entry = { kind: "unsaved", why: "too-large", stamp };
    if (!fits && !(mayBeInGit && size <= this.limits.checkpointBytes)) return tooLarge;

    const known = this.earlier[path];
    const isKnown = known?.kind === "file" && known.settled && known.stamp === stamp && !known.git;
    if (fits && isKnown && this.home && renewCopy(this.home, known.id, size)) {
      this.#bytes += size;
      return known;
    }

    const bytes = attempt(() => readRegularFile(path));
    if (!bytes) return { kind: "unsaved", why: "unreadable", stamp };
    const settled = Date.now() - stats.ctimeMs > SETTLED_MS;
    const id = contentId(bytes, blob?.id.length);
    const entry: FileEntry = { kind: "file", mode, id, born: bornAt(stats), stamp, settled };
    if (id === blob?.id) return { ...entry, git };
    if (!fits) return tooLarge;
    this.#bytes += size;
    if (this.home) keepCopy(this.home, bytes, id);
    return entry;
  }
}

/** By its name and what it holds, without asking git. */
export function looksLikeOutput(path: string): boolean {
  const name = basename(path);
  return mayBeOutput(name) && !SCRATCH_FOLDER.test(name) && !holdsNothingBuilt(path, DISK);
}

function liesInOutput(path: string, { checkout, tree }: Committed): boolean {
  if (tree.has(path) || isData(path, checkout)) return false;
  return foldersAbove(path, checkout).some((folder) => isToolsOwn(basename(folder)));
}

export function isInGitFolder(path: string): boolean {
  return `${path}/`.includes("/.git/");
}
