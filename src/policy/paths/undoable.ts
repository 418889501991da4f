import { type Effect, effectsOfKind } from "../effects.ts";
import type { Concern } from "../engine/concerns.ts";
import type { Facts } from "../facts/facts.ts";
import { withoutOutput } from "./build-output.ts";
import { isScratch } from "./places.ts";
import { isProtected } from "./protected-paths.ts";

type Kind = Effect["kind"];

/** Their effects name all that they take away. */
const REMOVERS = ["rm", "rmdir", "unlink", "rimraf", "find", "git rm", "git worktree remove"];
/** What may go with a loss, and loses nothing itself. */
const HARMLESS: Kind[] = ["stage", "commit", "switch", "merge"];

/** Facts are read before the command runs. An earlier part that does one of these may put the owner's work in the way. */
const OUTDATED_BY: Partial<Record<Kind, Kind[]>> = {
  remove: ["move", "stash"],
  discard: ["move", "stash", "stage", "commit", "switch", "merge", "rewrite"],
  rewrite: ["stash", "switch", "merge", "rewrite", "branch"],
  branch: ["commit", "merge", "rewrite", "branch"],
};

/** These may change what git ignores, and so what `git clean` takes. */
const CHANGE_FILES: Kind[] = ["remove", "overwrite", "edit"];

/** The same concerns, with `undoable` in place of a loss that a checkpoint can make good and that is not the owner's. */
export function withUndoable(
  { concerns, effects }: { concerns: readonly Concern[]; effects: readonly Effect[] },
  earlier: ReadonlySet<Kind>,
  facts: Facts,
): Concern[] {
  // Beside a rewrite, a second such concern is about something else, such as skipped hooks.
  const [change, another] = concerns.filter(({ rule }) => rule === "changes-state");
  const rewriting = !another && effects.some(({ kind }) => kind === "rewrite") ? change : undefined;
  const isLoss = (concern: Concern) => concern === rewriting || concern.rule === "delete" || concern.rule === "destroy";
  if (!concerns.some(isLoss) || !isUndoable(effects, earlier, facts)) return [...concerns];
  return concerns.map((concern) => (isLoss(concern) ? { rule: "undoable", reason: concern.reason } : concern));
}

function isUndoable(effects: readonly Effect[], earlier: ReadonlySet<Kind>, facts: Facts): boolean {
  const losses = effects.filter(({ kind }) => !HARMLESS.includes(kind));
  const isForeseen = (effect: Effect) => !isOutdated(effect, earlier, facts) && staysInBounds(effect, facts);
  if (losses.length === 0 || !losses.every(isForeseen) || !facts.work.stakesOf([])) return false;

  const stakes = facts.work.stakesOf(
    losses.map((loss) => (loss.kind === "remove" ? withoutOutput(loss, facts) : loss)),
  );
  const isSettings = (path: string) => facts.projectOf(path) && isProtected({ path, real: true }, facts);
  // A worktree or a folder in the temp folder is the session's only if it made it.
  const whole = effectsOfKind({ effects }, "remove")
    .flatMap(({ paths, within }) => [...paths, ...within.filter((folder) => isScratch(folder, facts))])
    .filter((path) => (facts.projectOf(path) ?? path) === path);
  return stakes?.isUndoable === true && !stakes.reached.some(isSettings) && facts.work.ownersAmong(whole).length === 0;
}

function isOutdated(effect: Effect, earlier: ReadonlySet<Kind>, facts: Facts): boolean {
  if (OUTDATED_BY[effect.kind]?.some((kind) => earlier.has(kind)) ?? true) return true;
  if (effect.kind !== "discard" || effect.of === "changes") return false;
  if (CHANGE_FILES.some((kind) => earlier.has(kind))) return true;
  if (!earlier.has("discard") || !effect.dir) return false;
  const rules = facts.git.tracked(facts.checkoutOf(effect.dir) ?? effect.dir)?.filter(isIgnoreFile);
  return !rules || (rules.length > 0 && !facts.git.canRestore(rules));
}

export function isIgnoreFile(path: string): boolean {
  return path.endsWith("/.gitignore");
}

function staysInBounds(effect: Effect, facts: Facts): boolean {
  const isInProject = (path: string | undefined) => path !== undefined && facts.projectOf(path) !== undefined;
  if (effect.kind !== "remove" && !("dir" in effect && isInProject(effect.dir))) return false;
  if (effect.kind === "remove" && !REMOVERS.includes(effect.by)) return false;
  if (!("paths" in effect)) return true;
  const isInside = (path: string) => isInProject(path) || (isScratch(path, facts) && !facts.tempFolders.includes(path));
  return !effect.unknown && [...effect.paths, ...effect.within].every(isInside);
}
