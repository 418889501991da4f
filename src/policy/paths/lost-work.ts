import { basename, dirname, join, relative } from "node:path";
import { type Effect, effectsOfKind } from "../effects.ts";
import type { Concern } from "../engine/concerns.ts";
import type { Facts } from "../facts/facts.ts";
import type { Word } from "../shell/steps.ts";
import { UNKNOWN, type Value } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { holdsNothingTracked, isBuildOutput, isLog } from "./build-output.ts";
import { locate } from "./places.ts";

/** Each look at whether a file is ignored starts git. With more files than this, the command asks. */
export const MAX_IGNORED_FILES = 20;

/** `emptied`: the pipeline reads the file too, and finds it empty. `reverted`: git prints an old version into it. */
export type Clobbering = { kind: "emptied" | "reverted"; target: Word; dirs: string[] };

/** Finds the writes of one command that would lose work. */
export class LostWork {
  /** The kinds of effect that the command has had so far. */
  readonly seen = new Set<Effect["kind"]>();
  /** For each name that a file was moved onto, where it came from. */
  #moved = new Map<string, string>();
  #facts: Facts;

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  /** What an invocation or a redirect would lose by these effects. */
  of(effects: readonly Effect[], inScript: boolean): Concern[] {
    // To move what this command has made puts no older work in a later part's way.
    const movesNothingOld = (effect: Effect) =>
      effect.kind === "move" && effect.from && !this.#facts.kindOf(effect.from);
    for (const effect of effects) if (!movesNothingOld(effect)) this.seen.add(effect.kind);
    const overwrites = effectsOfKind({ effects }, "overwrite");
    const concerns = this.#replacing(
      overwrites.flatMap(({ paths }) => paths),
      inScript,
    );
    for (const { alsoRead, paths } of overwrites) {
      if (alsoRead && paths.some((path) => this.#facts.kindOf(path) === "file")) concerns.push(emptied(alsoRead));
    }
    for (const move of effectsOfKind({ effects }, "move")) {
      if (move.keepsExisting) continue;
      const [from, to] = [this.#facts.realPath(move.from ?? UNKNOWN), this.#facts.realPath(move.to)];
      const origin = this.#originOf(from);
      if ((this.#moved.get(to) ?? origin) !== origin)
        concerns.push(loses(`More than one file is moved onto ${this.#shown(to)}, and only the last is left.`));
      this.#moved.delete(from);
      this.#moved.set(to, origin);
    }
    return concerns;
  }

  /** Where a file lies now that will be at this path after the moves so far. */
  #originOf(path: string): string {
    const folder = dirname(path);
    if (this.#moved.size === 0 || folder === path) return path;
    return this.#moved.get(path) ?? join(this.#originOf(folder), basename(path));
  }

  /** A project's script may replace any file that git ignores: that is where its own output goes. */
  #replacing(paths: string[], inScript: boolean): Concern[] {
    const facts = this.#facts;
    const files = paths
      .map((path) => this.#originOf(path))
      .filter((path) => hasContent(path, facts) && holdsWork(path, facts));
    if (files.length === 0 || facts.git.canRestore(files)) return [];
    const atRisk = facts.work.ownersAmong(files);
    const [first] = atRisk;
    if (first === undefined || (atRisk.length < files.length && facts.git.canRestore(atRisk)))
      return this.#replacingEdits(files.filter((path) => !atRisk.includes(path)));
    if (inScript && atRisk.length <= MAX_IGNORED_FILES && atRisk.every((path) => facts.git.ignores(path))) return [];
    if (atRisk.length === 1) return [loses(`It replaces ${this.#shown(first)}, which git cannot give back.`)];
    return [
      loses(`It replaces ${atRisk.length} files such as ${this.#shown(first)}, and git cannot give them all back.`),
    ];
  }

  /** To replace a file that the session made is ordinary work. Its edits to a tracked one need their checkpoint. */
  #replacingEdits(files: string[]): Concern[] {
    const isEdited = (path: string, at: number) => at >= MAX_IGNORED_FILES || hasChanges(path, this.#facts);
    const edited = files.find(isEdited);
    return edited
      ? [{ rule: "undoable", reason: `It replaces this session's changes to ${this.#shown(edited)}.` }]
      : [];
  }

  /** These lose a file's changes, which the command does not mean to. */
  overwriting({ kind, target, dirs }: Clobbering): Concern[] {
    if (kind === "emptied") return [emptied(target)];
    const facts = this.#facts;
    const changed = dirs.flatMap((dir) => filesAt(target, dir, facts)).filter((path) => hasChanges(path, facts));
    const [lost] = changed.length > 0 ? facts.work.ownersAmong(changed) : [];
    if (lost === undefined) return this.#replacingEdits(changed);
    return [loses(`It discards the uncommitted changes to ${this.#shown(lost)}.`)];
  }

  #shown(path: string): string {
    const project = this.#facts.projectOf(path);
    return brief(project === undefined ? path : relative(project, path));
  }
}

/** The files with something in them that are the owner's. Without a session, any is. */
export function ownersFiles(paths: string[], facts: Facts): string[] {
  const files = paths.filter((path) => hasContent(path, facts));
  return files.length > 0 ? facts.work.ownersAmong(files) : [];
}

function hasContent(path: string, facts: Facts): boolean {
  return facts.kindOf(path) === "file" && !facts.isEmpty(path);
}

function hasChanges(path: string, facts: Facts): boolean {
  return facts.kindOf(path) === "file" && !holdsNothingTracked(path, facts) && !facts.git.canRestore([path]);
}

function emptied(file: Value | string): Concern {
  return loses(`${brief(file)} is emptied before the same command reads it.`);
}

export function loses(reason: string): Concern {
  return { rule: "loses-work", reason };
}

/** In the project, and neither a log nor something that a build makes again. */
export function holdsWork(path: string, facts: Facts): boolean {
  return facts.projectOf(path) !== undefined && !isLog(path) && !isBuildOutput(path, facts);
}

/** Where a word leads. For a glob, what it matches now. */
export function filesAt(word: Value, cwd: string, facts: Facts): string[] {
  return (locate(word, cwd, facts) ?? []).filter(({ real, glob }) => real && !glob).map(({ path }) => path);
}
