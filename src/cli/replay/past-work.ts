import { type Effect, effectsOfKind } from "../../policy/effects.ts";
import type { Facts, Stakes } from "../../policy/facts/facts.ts";
import type { Verdict } from "../../policy/verdict.ts";
import type { PastFileCall } from "./history.ts";

/** What a past session had made by each of its calls, going by the calls before. The hook knows this from checkpoints. */
export class PastWork {
  /** A file is the session's if the first thing that it did with it was to write it whole. */
  readonly #isOwn = new Map<string, boolean>();
  /** What its file tools have written since its last commit. Scratch scripts are long gone from the disk. */
  readonly #texts = new Map<string, string>();
  readonly #branches = new Set<string>();
  #unpushedCommits = 0;

  noteFileCall({ file_path: path, content, old_string: from, new_string: to = "" }: PastFileCall): void {
    this.#noteFile(path, content !== undefined);
    const text = from === undefined ? content : this.#texts.get(path)?.replace(from, () => to);
    if (text !== undefined) this.#texts.set(path, text);
  }

  noteCommand({ decision, findings }: Verdict): void {
    if (decision === "deny") return;
    for (const effect of findings.flatMap(({ effects = [] }) => effects)) {
      for (const path of "paths" in effect ? effect.paths : []) {
        this.#noteFile(path, effect.kind === "overwrite");
        this.#texts.delete(path);
      }
      if (effect.kind === "switch" && effect.creates) this.#branches.add(`refs/heads/${effect.creates}`);
      if (effect.kind === "commit") this.#texts.clear();
      this.#unpushedCommits = commitsAfter(effect, this.#unpushedCommits);
    }
  }

  /** The machine as it is now, with the session's work laid over it. */
  recall(now: Facts): Facts {
    const isWritten = (path: string) => this.#texts.has(path);
    return {
      ...now,
      exists: (path) => isWritten(path) || now.exists(path),
      kindOf: (path) => (isWritten(path) ? "file" : now.kindOf(path)),
      readText: (path) => this.#texts.get(path) ?? now.readText(path),
      git: { ...now.git, canRestore: (paths, commit) => !paths.some(isWritten) && now.git.canRestore(paths, commit) },
      work: {
        ownersAmong: (paths) => this.#ownersAmong(paths),
        stakesOf: (effects) => this.#stakesOf(effects, now),
        startCommit: now.work.startCommit,
      },
    };
  }

  #noteFile(path: string, isWrittenWhole: boolean): void {
    if (!this.#isOwn.has(path)) this.#isOwn.set(path, isWrittenWhole);
  }

  #ownersAmong(paths: string[]): string[] {
    return paths.filter((path) => !this.#isOwn.get(path));
  }

  #stakesOf(effects: readonly Effect[], { git }: Facts): Stakes {
    const areInGit = (paths: string[]) => paths.length === 0 || git.canRestore(paths);
    const reached = effectsOfKind({ effects }, "remove", "discard").flatMap(({ paths, within }) =>
      paths.concat(within),
    );
    const movesOwnRefs = effectsOfKind({ effects }, "rewrite", "branch").every(({ refs, revision }) =>
      refs?.every((ref) => (ref === "HEAD" ? stepsBack(revision) <= this.#unpushedCommits : this.#branches.has(ref))),
    );
    return { isUndoable: movesOwnRefs && areInGit(this.#ownersAmong(reached)), isInGit: areInGit(reached), reached };
  }
}

function commitsAfter(effect: Effect, unpushed: number): number {
  if (effect.kind === "commit") return unpushed + 1;
  if (effect.kind === "rewrite") return Math.max(0, unpushed - stepsBack(effect.revision));
  return effect.kind === "push" || effect.kind === "switch" ? 0 : unpushed;
}

/** Of any other revision, the calls do not tell how far back it lies. */
function stepsBack(revision = ""): number {
  const steps = /^HEAD(?:\^|~(\d*))$/.exec(revision);
  return steps ? Number(steps[1] || 1) : Infinity;
}
