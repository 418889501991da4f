import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { type Effect, effectsOfKind, type RefChange } from "../policy/effects.ts";
import { OUTSIDE_A_SESSION, type SessionWork, type Stakes } from "../policy/facts/facts.ts";
import { gitFolder, sharedGitFolder } from "../policy/facts/project.ts";
import { isData, isLog } from "../policy/paths/build-output.ts";
import { isWithin } from "../policy/paths/places.ts";
import { type Checkpoint, listed, readCheckpoints } from "./checkpoints.ts";
import { readValue } from "./copies.ts";
import { bornAt, modifiedAt } from "./entries.ts";
import { reachOf } from "./from-effects.ts";
import { Git } from "./git.ts";
import { LIMITS } from "./limits.ts";
import { losesNothing, previewLoss } from "./loss.ts";
import { parseStash, readTree, TREE } from "./repository.ts";
import type { Checkout, Snapshot } from "./snapshot.ts";
import { checkoutOf } from "./targets.ts";

/** All the questions about one command may take as long as this many checkpoints. */
const CHECKPOINTS_OF_TIME = 2;
/** The agent's own hooks, such as a formatter, may go on writing for this long after a call. */
const AFTERMATH_MS = 3000;
/** A file's time can lag a little behind the clock. */
const CLOCK_LAG_MS = 10;

type Span = { from: number; to: number };

const isDuring = (spans: Span[], time: number) => spans.some(({ from, to }) => from < time && time <= to);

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

/** What was uncommitted, unmerged, stashed or ignored when the session began, and what changed while it made no call. */
class OwnersWork implements SessionWork {
  readonly #deadline = Date.now() + CHECKPOINTS_OF_TIME * LIMITS.checkpointMs;
  readonly #startedAt: number;
  readonly #project: string;
  readonly #repository: Checkout | undefined;
  /** The times when the agent was not at work. */
  readonly #pauses: Span[] = [];
  /** The times within a turn when no call was changing files, though a check or a server may have been. */
  readonly #lulls: Span[] = [];
  /** The files that hold changes of the owner's. */
  readonly #changed = new Set<string>();
  /** An edit often puts a new file in the old one's place, but the call's checkpoint knows the old one's age. */
  readonly #old = new Set<string>();
  readonly #stakes = new Map<string, Stakes>();

  constructor(home: Home, session: string) {
    const checkpoints = readCheckpoints(listed(home, session)).reverse();
    // Where the session's own was pruned or never made, all that came before its earliest turn is the owner's.
    const start = checkpoints.find(({ kind }) => kind === "session" || kind === "turn");
    if (!start?.before) throw new Error("The session has no checkpoint from its start.");
    const { checkouts, files } = readValue<Snapshot>(home, start.before);
    this.#startedAt = start.at;
    this.#project = start.project;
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
    let lullFrom = Infinity;
    for (const { kind, at, endedAt = Infinity } of checkpoints) {
      if (kind === "turn" || kind === "call") this.#lulls.push({ from: lullFrom, to: at - CLOCK_LAG_MS });
      if (kind === "turn") lullFrom = at;
      if (kind === "call") lullFrom = Math.max(lullFrom, endedAt + AFTERMATH_MS);
    }
    this.#lulls.push({ from: lullFrom, to: Infinity });
    for (const id of new Set(checkpoints.flatMap(({ before }) => before ?? []))) {
      for (const [path, entry] of Object.entries(readValue<Snapshot>(home, id).files)) {
        if (entry?.kind !== "file" || entry.git) continue;
        this.#noteTimes(path, entry.born ?? Infinity, modifiedAt(entry));
      }
    }
  }

  #noteTimes(path: string, born: number, modified: number): void {
    if (born <= this.#startedAt) this.#old.add(path);
    if (isDuring(this.#pauses, modified)) this.#changed.add(path);
    // A server goes on writing to a file that a call made for it.
    const isMadeByCall = !this.#old.has(path) && !isDuring(this.#lulls, born);
    if (!isMadeByCall && isDuring(this.#lulls, modified) && this.#mayBeByHand(path)) this.#changed.add(path);
  }

  /** Servers and checks write logs and databases, and the agent makes worktrees with a tool of its own. */
  #mayBeByHand(path: string): boolean {
    const project = this.#project;
    if (!isWithin(path, project) || isLog(path) || isData(path, project)) return false;
    return checkoutOf(path) === checkoutOf(project);
  }

  ownersAmong(paths: string[]): string[] {
    const repository = this.#repository;
    for (const path of paths) {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats) this.#noteTimes(path, bornAt(stats), stats.mtimeMs);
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
    const idle = [...this.#pauses, ...this.#lulls];
    // Git keeps whole seconds.
    const isOwn = (line: string) => ![0, 999].every((ms) => isDuring(idle, Number.parseInt(line, 10) * 1000 + ms));
    return times([...range, ...older], "--not", "--remotes").filter(isOwn).length === times(range).length;
  }

  #isSameRepository(checkout: string): boolean {
    return this.#repository !== undefined && sharedGitFolder(checkout) === sharedGitFolder(this.#repository.checkout);
  }

  #git(checkout: string): Git {
    return new Git(checkout, this.#deadline);
  }
}
