import type { Call } from "../engine/call.ts";
import { UNKNOWN } from "../shell/value.ts";
import { isListed } from "../wording.ts";

/** The folder that a subcommand of git works in, unless git may have been pointed elsewhere. */
export function gitDir({ outerFlags, realCwd }: Call): string | undefined {
  const isPointedAway = outerFlags.some(({ listed, value }) => !listed || /^core\.worktree/i.test(value?.value ?? ""));
  const folders = outerFlags.filter(({ name }) => name === "-C");
  return isPointedAway || folders.length > 1 || realCwd === UNKNOWN ? undefined : realCwd;
}

/** It runs in a known folder, with the settings that are found there. */
export function isPlainGit(call: Call): boolean {
  return gitDir(call) !== undefined && call.outerFlags.every(({ name }) => isListed(name, "-C -P --no-pager"));
}
