export interface FolderEntry {
  name: string;
  kind: "folder" | "link" | "file";
}

export interface Package {
  dir: string;
  name?: string;
  scripts: Record<string, string>;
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
  /** The checkout that holds a folder has a local branch of this name. */
  hasBranch(dir: string, name: string): boolean;
  /** Follows links as far as the path exists; the rest keeps its spelling. */
  realPath(path: string): string;
  exists(path: string): boolean;
  /** Empty where it is not a folder. */
  list(dir: string): FolderEntry[];
  /** The nearest package.json at or above a folder. */
  packageAt(dir: string): Package | undefined;
  /** Programs already see this variable, so a plain assignment changes it for them. */
  isExported(name: string): boolean;
}
