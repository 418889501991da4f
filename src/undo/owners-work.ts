import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { type Effect, effectsOfKind, type RefChange } from "../policy/effects.ts";
import { OUTSIDE_A_SESSION, type SessionWork, type Stakes } from "../policy/facts/facts.ts";
import { gitFolder, sharedGitFolder } from "../policy/facts/project.ts";
import { type Checkpoint, listed, readCheckpoints } from "./checkpoints.ts";
import { readValue } from "./copies.ts";
import { bornAt, isWithin, modifiedAt } from "./entries.ts";
import { reachOf } from "./from-effects.ts";
import { Git } from "./git.ts";
import { LIMITS } from "./limits.ts";
import { losesNothing, previewLoss } from "./loss.ts";
import { parseStash, readTree, TREE } from "./repository.ts";
import type { Checkout, Snapshot } from "./snapshot.ts";
import { checkoutOf } from "./targets.ts";

/** All the questions about one command may take as long as this many checkpoints. */
const CHECKPOINTS_OF_TIME = 2;

/** Tells the owner's work from the session's, for one command. On any doubt or fault it is the owner's. */
export function sessionWork(home: Home, session: string): SessionWork {
  let work: SessionWork | undefined;
  const read = () => (work ??= attempt(() => new OwnersWork(home, session)) ?? OUTSIDE_A_SESSION);
  return {
    ownersAmong: (paths) => attempt(() => read().ownersAmong(paths)) ?? paths,
    stakesOf: (effects) => attempt(() => read().stakesOf(effects)),
    startCommit: (checkout) => read().startCommit(checkout),
  };
}

/** What was uncommitted, unmerged, stashed or ignored when the session began, and what changed between its turns. */
class OwnersWork implements SessionWork {
  readonly #deadline = Date.now() + CHECKPOINTS_OF_TIME * LIMITS.checkpointMs;
  readonly #startedAt: number;
  readonly #repository: Checkout | undefined;
  /** The times when the agent was not at work. */
  readonly #pauses: { from: number; to: number }[] = [];
  /** The files that hold changes of the owner's. */
  readonly #changed = new Set<string>();
  /** An edit often puts a new file in the old one's place, but the call's checkpoint knows the old one's age. */
  readonly #old = new Set<string>();
  readonly #stakes = new Map<string, Stakes>();

  constructor(home: Home, session: string) {
    const checkpoints = readCheckpoints(listed(home, session)).reverse();
    const start = checkpoints.find(({ kind }) => kind === "session");
    if (!start?.before) throw new Error("The session has no checkpoint from its start.");
    const { checkouts, files } = readValue<Snapshot>(home, start.before);
    this.#startedAt = start.at;
    this.#repository = checkouts[0];
    const { staged = {}, unstaged = [], untracked = [] } = this.#repository ?? {};
    for (const path of [...Object.keys(staged), ...unstaged, ...untracked]) this.#changed.add(path);
    for (const [path, entry] of Object.entries(files)) {
      if (entry && "stamp" in entry && !(entry.kind === "file" && entry.git)) this.#changed.add(path);
    }
    this.#follow(home, checkpoints);
  }

  #follow(home: Home, checkpoints: Checkpoint[]): void {
    let lastAtWork = this.#startedAt;
    for (const { kind, at, endedAt = at } of checkpoints) {
      if (kind === "turn") this.#pauses.push({ from: lastAtWork, to: at });
      if (kind !== "undo") lastAtWork = Math.max(lastAtWork, endedAt);
    }
    for (const id of new Set(checkpoints.flatMap(({ before }) => before ?? []))) {
      for (const [path, entry] of Object.entries(readValue<Snapshot>(home, id).files)) {
        if (entry?.kind !== "file" || entry.git) continue;
        if ((entry.born ?? Infinity) <= this.#startedAt) this.#old.add(path);
        if (this.#isInPause(modifiedAt(entry))) this.#changed.add(path);
      }
    }
  }

  ownersAmong(paths: string[]): string[] {
    const repository = this.#repository;
    for (const path of paths) {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats && bornAt(stats) <= this.#startedAt) this.#old.add(path);
      if (stats && this.#isInPause(stats.mtimeMs)) this.#changed.add(path);
    }
    const old = paths.filter((path) => this.#old.has(path) && !this.#changed.has(path));
    const inside = old.filter((path) => repository && isWithin(path, repository.checkout));
    const tree = repository && readTree(this.#git(repository.checkout), repository.commit, { paths: inside });
    const wasCommitted = (path: string) => (tree?.get(path)?.mode ?? TREE) !== TREE;
    return paths.filter((path) => this.#changed.has(path) || (this.#old.has(path) && !wasCommitted(path)));
  }

  stakesOf(effects: readonly Effect[]): Stakes {
    const key = JSON.stringify(effects);
    const stakes = this.#stakes.get(key) ?? this.#weigh(effects);
    this.#stakes.set(key, stakes);
    return stakes;
  }

  startCommit(checkout: string): string | undefined {
    return this.#isSameRepository(checkout) ? this.#repository?.commit : undefined;
  }

  #weigh(effects: readonly Effect[]): Stakes {
    const checkpointMs = Math.min(LIMITS.checkpointMs, this.#deadline - Date.now());
    const { destroys, keepsChanges } = reachOf([{ effects }]);
    const loss = previewLoss(destroys, { ...LIMITS, checkpointMs }, false);
    const files = loss.files.map(({ path }) => path);
    const refChanges = effectsOfKind({ effects }, "rewrite", "branch");
    const isOwners =
      this.ownersAmong(files).length > 0 ||
      refChanges.some((change) => this.#movesOwnersRef(change)) ||
      (!keepsChanges && [...loss.commits, ...loss.stashes].some(({ checkout, id }) => this.#holdsOwners(checkout, id)));
    return {
      isUndoable: !loss.problem && !isOwners,
      isInGit: losesNothing(loss) && loss.output.length === 0,
      reached: [...loss.roots, ...files],
    };
  }

  #movesOwnersRef({ dir, refs, revision, resumes }: RefChange): boolean {
    const checkout = dir && checkoutOf(dir);
    if (!checkout || !this.#isSameRepository(checkout)) return true;
    const ofRebase = (name: string) => readFileSync(join(gitFolder(checkout), "rebase-merge", name), "utf8").trim();
    if (resumes) return !this.#areOwnCommits(checkout, [ofRebase("orig-head"), `^${ofRebase("onto")}`]);
    return (
      refs?.some((ref) => {
        if (ref === "HEAD") return !revision || !this.#areOwnCommits(checkout, ["HEAD", `^${revision}`]);
        const isNewBranch = ref.startsWith("refs/heads/") && this.#repository?.refs[ref] === undefined;
        return !isNewBranch && !ref.startsWith("refs/stash");
      }) ?? true
    );
  }

  /** The session may have committed or stashed the owner's changes. */
  #holdsOwners(checkout: string, id: string): boolean {
    if (!this.#areOwnCommits(checkout, [id, `^${id}~`])) return true;
    const flags = ["-r", "-m", "-z", "--root", "--name-only", "--no-commit-id"];
    const names = this.#git(checkout).list(["diff-tree", ...flags, id]);
    return this.ownersAmong(names.map((name) => join(checkout, name))).length > 0;
  }

  /** The session made each commit in the range, and none is pushed. */
  #areOwnCommits(checkout: string, range: string[]): boolean {
    const { refs = {}, stashes = [] } = this.#repository ?? {};
    const tips = [...Object.values(refs), ...stashes.map((line) => parseStash(line).id)];
    const older = tips.filter((tip) => !tip.startsWith("refs/")).map((tip) => `^${tip}`);
    const times = (revisions: string[], ...more: string[]) => {
      const args = ["rev-list", "--ignore-missing", "--timestamp", "--stdin", ...more];
      return this.#git(checkout).list(args, "\n", `${revisions.join("\n")}\n`);
    };
    // Git keeps whole seconds.
    const isOwn = (line: string) => ![0, 999].every((ms) => this.#isInPause(Number.parseInt(line, 10) * 1000 + ms));
    return times([...range, ...older], "--not", "--remotes").filter(isOwn).length === times(range).length;
  }

  #isInPause(time: number): boolean {
    return this.#pauses.some(({ from, to }) => from < time && time <= to);
  }

  #isSameRepository(checkout: string): boolean {
    return this.#repository !== undefined && sharedGitFolder(checkout) === sharedGitFolder(this.#repository.checkout);
  }

  #git(checkout: string): Git {
    return new Git(checkout, this.#deadline);
  }
}
