import { relative } from "node:path";
import type { Call } from "../engine/call.ts";
import type { Concern } from "../engine/concerns.ts";
import type { Overwrite } from "../engine/pipelines.ts";
import type { Facts } from "../facts/facts.ts";
import type { Value } from "../shell/value.ts";
import { brief } from "../wording.ts";
import { isBuildOutput, isLog } from "./build-output.ts";
import { locate } from "./places.ts";

/** A program that reads its own output names only a few. */
const MAX_OUTPUTS = 4;
/** Each look at whether a file is ignored starts git. With more files than this, the command asks. */
export const MAX_IGNORED_FILES = 20;

/** Finds the writes of one command that would lose work. */
export class LostWork {
  /** For each name that a file was moved onto, where it came from. */
  #moved = new Map<string, string>();
  #facts: Facts;

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  /** What an invocation replaces or moves. */
  of({ args, report, cwd, script }: Call): Concern[] {
    const concerns = this.replacing(report.replaces, cwd, script !== undefined);
    for (const word of report.replaces.slice(0, MAX_OUTPUTS)) {
      const isInputToo = args.filter(({ value }) => value === word.value).length > 1 && !word.standIn;
      if (isInputToo && filesAt(word, cwd, this.#facts).some((path) => this.#facts.kindOf(path) === "file"))
        concerns.push(emptied(word));
    }
    for (const { from, to } of report.moves) {
      const earlier = this.#moved.get(to) ?? from;
      if (earlier !== from)
        concerns.push(loses(`More than one file is moved onto ${this.#shown(to)}, and only the last is left.`));
      this.#moved.delete(from);
      this.#moved.set(to, from);
    }
    return concerns;
  }

  /** A project's script may replace any file that git ignores: that is where its own output goes. */
  replacing(words: Value[], cwd: string, inScript: boolean): Concern[] {
    const facts = this.#facts;
    const paths = words.flatMap((word) => filesAt(word, cwd, facts));
    const atRisk = paths
      .map((path) => this.#moved.get(path) ?? path)
      .filter((path) => facts.predatesSession(path) && holdsWork(path, facts));
    const [first] = atRisk;
    if (first === undefined || facts.git.canRestore(atRisk)) return [];
    if (inScript && atRisk.length <= MAX_IGNORED_FILES && atRisk.every((path) => facts.git.ignores(path))) return [];
    if (atRisk.length === 1) return [loses(`It replaces ${this.#shown(first)}, which git cannot give back.`)];
    return [
      loses(`It replaces ${atRisk.length} files such as ${this.#shown(first)}, and git cannot give them all back.`),
    ];
  }

  /** These lose a file's changes however new they are. */
  overwriting({ kind, target, dirs }: Overwrite): Concern[] {
    if (kind === "emptied") return [emptied(target)];
    const facts = this.#facts;
    const isChanged = (path: string) =>
      facts.kindOf(path) === "file" && facts.git.tracked(path)?.length && !facts.git.canRestore([path]);
    const lost = dirs.flatMap((dir) => filesAt(target, dir, facts)).find(isChanged);
    return lost === undefined ? [] : [loses(`It discards the uncommitted changes to ${this.#shown(lost)}.`)];
  }

  #shown(path: string): string {
    const project = this.#facts.projectOf(path);
    return brief(project === undefined ? path : relative(project, path));
  }
}

function emptied(file: Value): Concern {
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
