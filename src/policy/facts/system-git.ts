import { existsSync } from "node:fs";

/** A repository can set the hook's PATH, so git comes from the system's own folders only. */
const SYSTEM_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/run/current-system/sw/bin"];

export interface GitLaunch {
  file: string;
  /** They go before the subcommand. */
  flags: string[];
  env: Record<string, string | undefined>;
}

/** How to start git's plumbing so that it runs nothing that the repository configures. Undefined without git. */
export function systemGit(userHome: string | undefined): GitLaunch | undefined {
  const file = SYSTEM_FOLDERS.map((folder) => `${folder}/git`).find((path) => existsSync(path));
  // A partial clone would fetch a missing object, through whatever transport the repository names.
  const env = { HOME: userHome, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_NO_REPLACE_OBJECTS: "1" };
  return file === undefined ? undefined : { file, flags: ["--no-pager", "-c", "core.fsmonitor="], env };
}
