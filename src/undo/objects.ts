import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import type { Change } from "./changes.ts";
import type { Checkpoint } from "./checkpoints.ts";
import { keepCopy, readCopy } from "./copies.ts";
import { Git } from "./git.ts";
import { LIMITS } from "./limits.ts";
import type { Snapshot } from "./snapshot.ts";

const OBJECT_ID = /\b[0-9a-f]{40,64}\b/g;

/** Packs the commits, stashes and staged content that these changes left to git's next clean-up. */
export function keepObjects(home: Home, before: Snapshot, changes: Change[]): Checkpoint["objects"] {
  const deadline = Date.now() + LIMITS.checkpointMs;
  const packs = before.checkouts.flatMap(({ checkout, staged }) => {
    const ids = changes.flatMap((change) => {
      if (change.kind === "file" || change.kind === "config" || change.checkout !== checkout) return [];
      if (!change.before || (change.kind === "index" && !(change.name in staged))) return [];
      return (change.kind === "stash" ? change.name : change.before).match(OBJECT_ID) ?? [];
    });
    const pack = ids.length > 0 ? attempt(() => packUnreachable(new Git(checkout, deadline), ids)) : undefined;
    return pack && pack.length <= LIMITS.checkpointBytes ? { checkout, copy: keepCopy(home, pack) } : [];
  });
  return packs.length > 0 ? packs : undefined;
}

function packUnreachable(git: Git, ids: string[]): Buffer | undefined {
  const args = ["rev-list", "--objects", "--ignore-missing", "--stdin", "--not", "--all"];
  const objects = git.run(args, `${ids.join("\n")}\n`);
  return objects.length > 0 ? git.run(["pack-objects", "--stdout", "--quiet"], objects) : undefined;
}

/** Git passes over those that it still has. What cannot be unpacked fails the step that needs it. */
export function restoreObjects(home: Home, objects: Checkpoint["objects"] = []): void {
  for (const { checkout, copy } of objects) {
    attempt(() => new Git(checkout).run(["unpack-objects", "-q"], readCopy(home, copy)));
  }
}
