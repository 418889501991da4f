import { readdirSync } from "node:fs";
import { basename } from "node:path";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { isToolsOwn } from "../policy/paths/build-output.ts";
import { listed, readCheckpoint, readCheckpoints } from "./checkpoints.ts";
import { readValue } from "./copies.ts";
import { bornAt, isWithin, linklessStat, realPath, withRealParent } from "./entries.ts";
import { Git } from "./git.ts";
import { LIMITS, outOfTime } from "./limits.ts";
import { parseStash, readTree, SUBMODULE, TREE } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";
import { checkoutOf } from "./targets.ts";

/** Whether something was the owner's when a session began. On any doubt or fault the answer is yes. */
export interface OwnersWork {
  /** Anything at or beneath it was uncommitted then, or is of that age and neither committed nor build output. */
  hasPath(path: string): boolean;
  hasStash(dir: string, id: string): boolean;
  /** It was there already. Ask about commits that would be lost, which are unmerged by that very fact. */
  hasCommit(dir: string, id: string): boolean;
}

const EVERYTHING: OwnersWork = { hasPath: () => true, hasStash: () => true, hasCommit: () => true };

export function ownersWork(home: Home, session: string | undefined): OwnersWork {
  const files = session === undefined ? [] : listed(home, session);
  const start = readCheckpoint(files.findLast(({ kind }) => kind === "session"));
  const snapshotOf = ({ before = "" }) => readValue<Snapshot>(home, before);
  const snapshot = start && attempt(() => snapshotOf(start));
  if (!start || !snapshot) return EVERYTHING;
  const startedAt = start.at;
  const [repository] = snapshot.checkouts;
  const isSameCheckout = (dir: string) => repository !== undefined && checkoutOf(dir) === repository.checkout;
  const uncommitted = repository
    ? [...Object.keys(repository.staged), ...repository.unstaged, ...repository.untracked]
    : [];
  const ignored = Object.entries(snapshot.files).flatMap(([path, entry]) =>
    entry?.kind === "unsaved" && entry.stamp ? path : [],
  );

  // An edit often puts a new file in the old one's place, but the call's checkpoint knows the old one's age.
  let edited: Set<string> | undefined;
  function wasOldWhenEdited(path: string): boolean {
    edited ??= new Set(
      readCheckpoints(files.filter(({ kind }) => kind === "call"))
        .flatMap((call) => Object.entries(snapshotOf(call).files))
        .flatMap(([name, entry]) => (entry?.kind === "file" && (entry.born ?? Infinity) <= startedAt ? name : [])),
    );
    return edited.has(path);
  }

  function hasPath(root: string): boolean {
    if ([...uncommitted, ...ignored].some((path) => isWithin(path, root))) return true;
    const deadline = Date.now() + LIMITS.checkpointMs;
    const inside = repository && isWithin(root, repository.checkout) ? repository : undefined;
    const tree = inside && readTree(new Git(inside.checkout, deadline), inside.commit, { paths: [root] });
    const stat = linklessStat();
    const isOld = (path: string): boolean => {
      if (Date.now() > deadline) throw outOfTime();
      const mode = tree?.get(path)?.mode;
      if (mode && mode !== TREE && mode !== SUBMODULE) return false;
      const stats = stat(path);
      if (!stats || isToolsOwn(basename(path))) return false;
      if (stats.isDirectory()) return readdirSync(path).some((name) => isOld(`${path}/${name}`));
      return bornAt(stats) <= startedAt || wasOldWhenEdited(path);
    };
    return isOld(root);
  }

  function hasCommit(dir: string, id: string): boolean {
    if (!repository || !isSameCheckout(dir)) return true;
    const tips = [...Object.values(repository.refs), ...repository.stashes.map((line) => parseStash(line).id)];
    const input = [id, ...tips.filter((tip) => !tip.startsWith("refs/")).map((tip) => `^${tip}`)].join("\n");
    const git = new Git(repository.checkout, Date.now() + LIMITS.checkpointMs);
    return git.run(["rev-list", "-n1", "--stdin"], `${input}\n`).length === 0;
  }

  return {
    hasPath: (path) => attempt(() => hasPath(path.endsWith("/") ? realPath(path) : withRealParent(path))) ?? true,
    hasStash: (dir, id) => !isSameCheckout(dir) || repository?.stashes.some((line) => line.startsWith(id)) === true,
    hasCommit: (dir, id) => attempt(() => hasCommit(dir, id)) ?? true,
  };
}
