/**
 * What a command would do, as plain data. A program's entry reads its arguments into these, and grants and previews read
 * nothing else. They hold unmasked text, so they stay in the hook. Paths are absolute.
 */
export type Effect = FileChange | Move | GitChange | Push | Fetch | Install | GitHubPost | Ssh | Script | Unknown;

/** The files that an effect reaches, as they lie before the command runs. */
export interface Files {
  /** What it names, which need not exist. A folder stands for all in it, and a wildcard errs towards matching. */
  paths: string[];
  /** Folders in which it picks files as it runs, as `find` and a formatter do. */
  within: string[];
  /** Whatever it picks from `within` has a name like one of these, in any case. */
  names?: string[];
  /** It may reach others too, which are not known until it runs. */
  unknown: boolean;
}

export type FileChange = Removal | Overwrite | Edit;

export interface Removal extends Files {
  kind: "remove";
  /** The program, such as `rm` or `git rm`. */
  by: string;
  recursive: boolean;
  /** Its flags are all known, and its paths are spelled out and lead through no link. */
  plain: boolean;
}

/** It writes the files without regard to what they held. */
export interface Overwrite extends Files {
  kind: "overwrite";
  /** The name as it is spelled, where the same invocation is also given it to read. */
  alsoRead?: string;
}

/** It edits the files in place, appends to them or changes their mode. */
export interface Edit extends Files {
  kind: "edit";
  /** What they hold stays, as when it appends. */
  keepsContent?: boolean;
}

/** What was at `to` is named by an `Overwrite` of its own. */
export interface Move {
  kind: "move";
  /** Absent where it is not known. */
  from?: string;
  to: string;
  /** Nothing is moved if something lies at `to`. */
  keepsExisting: boolean;
}

interface InCheckout {
  /** The folder that git works in. Absent where that is not known, or git is pointed at another repository. */
  dir?: string;
  /** The commit that it takes files from or moves to, where it names one. */
  revision?: string;
}

export type GitChange = GitStep | Discard | Switch | RefChange;

/** `stage` changes the index, `stash` sets changes aside or brings them back, and `download` is `git fetch`. */
export interface GitStep extends InCheckout {
  kind: "stage" | "commit" | "merge" | "stash" | "download";
  /** The files that `git add` or `git commit` stages as they are. Absent where there are none, or they are not known. */
  takes?: {
    /** With none, the whole checkout. */
    pathspecs: string[];
    untracked?: "unignored" | "all";
    /** The commit leaves out whatever else is staged. */
    only?: boolean;
  };
}

/** It throws away uncommitted work in these files, and may reset them in the index. */
export interface Discard extends InCheckout, Files {
  kind: "discard";
  of: "changes" | "untracked" | "untracked-and-ignored";
  /** Staged changes go too. */
  staged: boolean;
}

/** Another branch or commit may be checked out afterwards. */
export interface Switch extends InCheckout {
  kind: "switch";
  /** The new branch that is sure to be checked out, if it works. */
  creates?: string;
  /** That branch starts at the commit that is checked out now. */
  keepsCommit?: boolean;
}

/** `rewrite` changes history, as an amend does. `branch` and `tag` make, move or delete one. */
export interface RefChange extends InCheckout {
  kind: "rewrite" | "branch" | "tag";
  /** Those that may lose commits: `HEAD` for the current branch, or in full. Absent where any may. */
  refs?: string[];
  /** What the commits changed stays, in other commits or in the files. */
  keepsChanges?: boolean;
  /** It goes on with, or gives up, a rebase that has stopped halfway. */
  resumes?: boolean;
}

export interface Push extends InCheckout {
  kind: "push";
  /** A name or an address. Absent where git's settings choose. */
  remote?: string;
  /** Empty where git's settings choose. */
  refs: PushedRef[];
  /** What it sends besides. `unknown` is for `--all`, `--mirror` and any flag or word that is not known. */
  extra?: "tags" | "unknown";
  forced: boolean;
  dryRun: boolean;
  /** Its flags only add commits: no force, deletion, tag, option for the server or skipped hook. */
  plain: boolean;
  /** `HEAD` stands for a substitution that prints the current branch. */
  printsBranch: boolean;
}

export interface PushedRef {
  /** Empty where the destination is deleted. */
  source: string;
  /** As it is spelled after the colon. */
  destination?: string;
  forced: boolean;
}

/** A request to the web. */
export interface Fetch {
  kind: "fetch";
  urls: string[];
  hosts: string[];
  method: string;
  /** It has no body, no login, no header of note and no method that changes something. */
  onlyReads: boolean;
  followsRedirects: boolean;
  saves: boolean;
  /** All its words are known, and it sends or saves no file that has not been judged. */
  plain: boolean;
}

/** It installs or removes packages. */
export interface Install {
  kind: "install";
  /** Present where it installs only what the project's manifests list. */
  listed?: Manifests;
  /** It is pip with no virtual environment active, so only its own path can say where it installs. */
  machineWide?: boolean;
}

/** The files that decide what is installed, and from where. */
export interface Manifests {
  names: RegExp;
  /** Those that are known by their folder too, such as `.cargo/config.toml`. */
  settings: string[];
  /** The lists of requirements that the command names. */
  lists: string[];
}

/** It opens or comments on a pull request or an issue. */
export interface GitHubPost {
  kind: "github-post";
  /** The addresses that it names. With none, gh chooses. */
  repositories: string[];
  /** Where it acts on review threads by their ids: GitHub's number for each one's repository. */
  threadsOf?: number[];
  /** Its flags are all known, and so is each word but the prose. */
  plain: boolean;
}

/** It logs in to another machine. */
export interface Ssh {
  kind: "ssh";
  /** Such as `deploy@db1:2222`. */
  place: string;
  /** No option changes the machine that is reached, or what runs on either side. */
  plain: boolean;
}

/** It runs a script of package.json. What the body does has effects of its own. */
export interface Script {
  kind: "script";
  name: string;
  body: string;
  /** Where the package manager was started or pointed. */
  from: string;
}

/** It may change files that no other effect names, as code that tapgate cannot read may. */
export interface Unknown {
  kind: "unknown";
}

export type EffectOf<Kind extends Effect["kind"]> = Effect & { kind: Kind };

export function effectsOfKind<Kind extends Effect["kind"]>(
  { effects = [] }: { effects?: readonly Effect[] },
  ...kinds: Kind[]
): EffectOf<Kind>[] {
  return effects.filter((effect): effect is EffectOf<Kind> => kinds.some((kind) => kind === effect.kind));
}
