import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { gitFolder, sharedGitFolder } from "../policy/facts/project.ts";
import type { Git } from "./git.ts";
import { NotSaved } from "./limits.ts";

export const INTENT_TO_ADD = "intent to add";
export const SUBMODULE = "160000";
export const TREE = "040000";
/** A command line has only so much room. */
const PATHS_AT_ONCE = 500;

/** Where a checkout's index, refs and stashes stand. Every path is absolute. */
export interface Repository {
  checkout: string;
  commit?: string;
  /** Where the index differs from the commit: a line of mode, id and stage for each of a path's entries. */
  staged: Record<string, string | null>;
  /** HEAD and the local refs. The value is an id, or for HEAD the name of a branch. */
  refs: Record<string, string>;
  /** The branches that other worktrees have checked out. */
  elsewhere: string[];
  /** The lines of the stash's log without their first word, oldest first. */
  stashes: string[];
  /** The settings of branches, each with a JSON list of its values. */
  config: Record<string, string>;
}

export interface Status extends Pick<Repository, "commit" | "staged"> {
  branch?: string;
  /** Tracked paths whose file differs from the index. */
  unstaged: string[];
  /** A nested repository ends in a slash. */
  untracked: string[];
  ignored: string[];
}

export interface TreeEntry {
  mode: string;
  id: string;
  size: number;
}

export function pathspec(git: Git, path: string): string {
  return `:(literal)${relative(git.dir, path) || "."}`;
}

export function readStatus(git: Git): Status {
  const flags = `--porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignored=matching
    --ignore-submodules=dirty`.split(/\s+/);
  const status: Status = { staged: {}, unstaged: [], untracked: [], ignored: [] };
  for (const line of git.list([...git.withoutFilters(), "status", ...flags])) {
    const words = line.split(" ");
    const [kind, state = "", value] = words;
    const pathFrom = (word: number) => `${git.dir}/${words.slice(word).join(" ")}`;
    if (kind === "?") status.untracked.push(pathFrom(1));
    else if (kind === "!") status.ignored.push(pathFrom(1).replace(/\/$/, ""));
    else if (state === "branch.oid" && value !== "(initial)") status.commit = value;
    else if (state === "branch.head" && value !== "(detached)") status.branch = `refs/heads/${value}`;
    else if (kind === "u") {
      const stages = [1, 2, 3].map((stage) => `${words[2 + stage]} ${words[6 + stage]} ${stage}`);
      status.staged[pathFrom(10)] = stages.filter((stage) => !stage.startsWith("000000")).join("\n");
      status.unstaged.push(pathFrom(10));
    } else if (kind === "1") {
      if (state[1] === "A") status.staged[pathFrom(8)] = INTENT_TO_ADD;
      else if (state[0] !== ".") status.staged[pathFrom(8)] = state[0] === "D" ? null : `${words[4]} ${words[7]} 0`;
      if (state[1] !== ".") status.unstaged.push(pathFrom(8));
    }
  }
  return status;
}

/** Remote-tracking refs are left out: they mirror what an undo cannot take back. */
export function readRepository(git: Git, { commit, branch, staged } = readStatus(git)): Repository {
  const refs: Repository["refs"] = { HEAD: branch ?? commit ?? "" };
  const elsewhere: string[] = [];
  let stashes: string[] = [];
  const format = "--format=%(refname) %(objectname) %(worktreepath)";
  for (const line of git.list(["for-each-ref", format, "refs/heads", "refs/tags", "refs/notes", "refs/stash"], "\n")) {
    const [name = "", id = "", worktree] = line.split(" ");
    if (name === "refs/stash") stashes = readStashes(git.dir);
    else refs[name] = id;
    if (worktree && name !== branch) elsewhere.push(name);
  }
  const config: Repository["config"] = {};
  for (const { scope, key, value } of git.settings()) {
    if (scope === "local" && key.startsWith("branch."))
      config[key] = JSON.stringify([...JSON.parse(config[key] ?? "[]"), value]);
  }
  return { checkout: git.dir, commit, staged, refs, elsewhere, stashes, config };
}

export function stashLog(checkout: string): string {
  return join(sharedGitFolder(checkout), "logs/refs/stash");
}

/** No command of git's puts a stash back in its place, so its log is read and written as a file. */
export function readStashes(checkout: string): string[] {
  if (existsSync(join(sharedGitFolder(checkout), "reftable")))
    throw new NotSaved({ why: "git-failed", detail: "Stashes in a reftable cannot be saved." });
  const log = existsSync(stashLog(checkout)) ? readFileSync(stashLog(checkout), "utf8") : "";
  return log.split("\n").flatMap((line) => (line ? line.slice(line.indexOf(" ") + 1) : []));
}

export function parseStash(line: string): { id: string; message: string } {
  return { id: line.slice(0, line.indexOf(" ")), message: line.slice(line.indexOf("\t") + 1) };
}

/** The files and folders of a commit, at and beneath some paths. Sizes cost a look at each object. */
export function readTree(git: Git, commit?: string, { paths = [git.dir], sizes = false } = {}): Map<string, TreeEntry> {
  const tree = new Map<string, TreeEntry>();
  for (let from = 0; commit && from < paths.length; from += PATHS_AT_ONCE) {
    const pathspecs = paths.slice(from, from + PATHS_AT_ONCE).map((path) => pathspec(git, path));
    for (const line of git.list(["ls-tree", sizes ? "-rtzl" : "-rtz", commit, "--", ...pathspecs])) {
      const tab = line.indexOf("\t");
      const [mode = "", , id = "", size] = line.slice(0, tab).split(/ +/);
      tree.set(`${git.dir}/${line.slice(tab + 1)}`, { mode, id, size: Number(size) });
    }
  }
  return tree;
}

/** It grows with the number of tracked files, by some 100 bytes each. */
export function indexBytes(checkout: string): number {
  return statSync(join(gitFolder(checkout), "index"), { throwIfNoEntry: false })?.size ?? 0;
}

/** Undefined where there is no such revision, as before the first commit. */
export function commitOf(git: Git, revision = "HEAD"): string | undefined {
  return git.list(["rev-list", "-n1", "--ignore-missing", "--end-of-options", revision, "--"], "\n")[0];
}

/**
 * The tracked files whose bytes are the commit's if their size is. Converting line ends changes a size, but
 * a filter need not, and git does not look at a file that it was told to assume unchanged.
 */
export function trustedFiles(git: Git, { staged, unstaged }: Status): Set<string> {
  const plain = git.list(["ls-files", "-vz", "--", ":(attr:!filter)"]).filter((line) => line.startsWith("H"));
  const trusted = new Set(plain.map((line) => `${git.dir}/${line.slice(2)}`));
  for (const path of [...Object.keys(staged), ...unstaged]) trusted.delete(path);
  return trusted;
}

export function indexEntry({ staged }: Pick<Repository, "staged">, tree: Map<string, TreeEntry>, path: string) {
  if (path in staged) return staged[path] ?? null;
  const committed = tree.get(path);
  return committed && committed.mode !== TREE ? `${committed.mode} ${committed.id} 0` : null;
}
