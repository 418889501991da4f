import { existsSync } from "node:fs";

const SYSTEM_FOLDERS = "/opt/homebrew/bin /usr/local/bin /usr/bin /bin /usr/sbin /run/current-system/sw/bin".split(" ");

/** A repository can set the hook's PATH, so programs come from the system's own folders only. */
export function systemProgram(name: string): string | undefined {
  return SYSTEM_FOLDERS.map((folder) => `${folder}/${name}`).find((path) => existsSync(path));
}

export interface GitLaunch {
  file: string;
  /** They go before the subcommand. */
  flags: string[];
  env: Record<string, string | undefined>;
}

/** How to start git's plumbing so that it runs nothing that the repository configures. Undefined without git. */
export function systemGit(userHome: string | undefined): GitLaunch | undefined {
  const file = systemProgram("git");
  // A partial clone would fetch a missing object, through whatever transport the repository names.
  const env = { HOME: userHome, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_NO_REPLACE_OBJECTS: "1" };
  return file === undefined ? undefined : { file, flags: ["--no-pager", "-c", "core.fsmonitor="], env };
}
