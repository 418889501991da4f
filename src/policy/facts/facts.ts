import type { Effect } from "../effects.ts";

export interface FolderEntry {
  name: string;
  kind: "folder" | "link" | "file";
}

export interface Package {
  dir: string;
  name?: string;
  scripts: Record<string, string>;
}

/** Where to look for changes. Without `pathspecs`, in the whole checkout. */
export type ChangeSource = { pathspecs?: string[] } & (
  | { from: "files"; untracked?: "unignored" | "all" }
  | { from: "index" }
  | { from: "commits"; revisions: string[] }
);

export interface Change {
  commit?: string;
  /** Each run of new lines, with its file from the checkout's root. A commit's message has an empty `path`. */
  added: { path: string; line: number; text: string }[];
  removed: string;
}

/** What git knows of paths. Each answer starts a process, so ask last. */
export interface GitFacts {
  /** Each of these exists, and each file at or beneath them is just as a commit has it, by default the last. */
  canRestore(paths: string[], commit?: string): boolean;
  /** The latest commit that the checkout shares with a branch, given by its full reference. */
  mergeBase(dir: string, ref: string): string | undefined;
  ignores(path: string): boolean;
  /** The tracked files at or beneath a path, with those that a commit had. Undefined where git cannot say. */
  tracked(path: string, commit?: string): string[] | undefined;
  /** Likewise the files that are neither tracked nor ignored. */
  untracked(path: string): string[] | undefined;
  /** The branch that is checked out where a folder lies. */
  branch(dir: string): string | undefined;
  /** The remote that git would push a local branch to. Empty where none is set, undefined for no such branch. */
  pushRemote(dir: string, branch: string): string | undefined;
  /** The settings in force there, as `git config --list` names them. Undefined where git fails. */
  settings(dir: string): Map<string, string> | undefined;
  /** The checkout there has hooks, or git cannot say. */
  mayHaveHooks(dir: string): boolean;
  /** Those of these full references that exist, each with the one that it points to, or "". Likewise. */
  refs(dir: string, names: string[]): Map<string, string> | undefined;
  /** The settings, each as `key = value`, that pass a test. git is started only if a file of them may pass. Likewise. */
  findSettings(dir: string, test: (text: string) => boolean): string[] | undefined;
  /** Undefined where git fails, or the text is too large. Outside a checkout there are none. */
  changes(dir: string, source: ChangeSource): Change[] | undefined;
}

/** What some effects would cost. */
export interface Stakes {
  /** All of it can be saved, and none is the owner's work. */
  isUndoable: boolean;
  /** Git can give all of it back. */
  isInGit: boolean;
  reached: string[];
}

/** Whose work lies in the project, as the session's checkpoints tell. The answers may start git. */
export interface SessionWork {
  /** Those that hold the owner's work, or are older than the session and were not committed. */
  ownersAmong(paths: string[]): string[];
  /** Undefined without a checkpoint from the session's start. */
  stakesOf(effects: readonly Effect[]): Stakes | undefined;
  /** The commit that the session began on, where that was in this repository. */
  startCommit(checkout: string): string | undefined;
}

export const OUTSIDE_A_SESSION: SessionWork = {
  ownersAmong: (paths) => paths,
  stakesOf: () => undefined,
  startCommit: () => "HEAD",
};

/** What runs just now. Each answer starts a process. */
export interface ProcessFacts {
  /** The pids that a search prints. Undefined where it fails, or prints anything else. */
  list(program: "pgrep" | "lsof", args: string[]): number[] | undefined;
  /** One of the session's commands started it, and it is no part of the agent or of tapgate. */
  isSessions(pid: number): boolean;
  /** The pids of tapgate's service, courier and judges. */
  tapgates(): number[];
}

/** All that the policy knows of the machine. Paths are absolute, and those given here have their links resolved. */
export interface Facts {
  userHome: string;
  /** tapgate's home folders, as spelled and as resolved. */
  gateHomes: string[];
  tempFolders: string[];
  /** The root of the project, or of the worktree of it, that holds a path. */
  projectOf(path: string): string | undefined;
  /** The root of the git checkout that holds a folder. */
  checkoutOf(dir: string): string | undefined;
  /** Follows links as far as the path exists; the rest keeps its spelling. */
  realPath(path: string): string;
  exists(path: string): boolean;
  /** What lies at a path. A link is not followed. */
  kindOf(path: string): FolderEntry["kind"] | undefined;
  /** The text of a regular file of up to 1 MB. */
  readText(path: string): string | undefined;
  isEmpty(path: string): boolean;
  /** A file that a compiler or linker made, by its first bytes. */
  isCompiled(path: string): boolean;
  work: SessionWork;
  git: GitFacts;
  /** Absent outside a running session. */
  processes?: ProcessFacts;
  /** Empty where it is not a folder. */
  list(dir: string): FolderEntry[];
  /** The nearest package.json at or above a folder. */
  packageAt(dir: string): Package | undefined;
  /** Programs already see this variable, so a plain assignment changes it for them. */
  isExported(name: string): boolean;
}
