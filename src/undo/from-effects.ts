import { type Effect, effectsOfKind, type Files } from "../policy/effects.ts";
import { checkoutOf, type Targets } from "./targets.ts";

/** One invocation of a command. */
export interface Part {
  effects?: readonly Effect[];
  /** Where code that cannot be read may make changes. */
  dirs?: string[];
}

export interface Reach {
  /** What the call is known to destroy. If this cannot be saved, the call asks. */
  destroys: Targets;
  /** That, and what else it may change. */
  changes: Targets;
  /** It destroys files that are not known until it runs. */
  isOpenEnded: boolean;
  /** Beside what it names, it may change files that cannot be foreseen. */
  mayChangeMore: boolean;
  /** The commits that it takes off a branch live on in others, or in the files. */
  keepsChanges: boolean;
}

/** What has to be saved before these parts run. An expendable file, such as a log, is saved only if it can be. */
export function reachOf(parts: Part[], isExpendable = (_path: string) => false): Reach {
  const destroys: Targets[] = [];
  const others: Targets[] = [];
  let isOpenEnded = false;
  const has = (...kinds: Effect["kind"][]) => parts.some((part) => effectsOfKind(part, ...kinds).length > 0);
  const removesAny = has("remove");
  for (const { effects = [], dirs = [] } of parts) {
    const isStash = effects.some(({ kind }) => kind === "stash");
    for (const effect of effects) {
      const isKept = (isStash && "dir" in effect) || (effect.kind === "edit" && effect.keepsContent);
      // What is moved may be what another part then removes.
      const isLost = effect.kind === "move" ? removesAny : !isKept;
      const { writes = [], ...lost } = lossOf(effect);
      (isLost ? destroys : others).push({ ...lost, writes: writes.filter((path) => !isExpendable(path)) });
      others.push({ writes }, sideEffectsOf(effect, dirs));
      isOpenEnded ||= isLost && isUnforeseen(effect);
    }
  }
  const refChanges = parts.flatMap((part) => effectsOfKind(part, "rewrite", "branch", "tag"));
  const keepsChanges = refChanges.every((change) => change.keepsChanges);
  const changes = joined([...destroys, ...others]);
  if (has("unknown", "edit", "stash", "discard")) changes.ignoredIn = changes.checkouts ?? [];
  return { destroys: joined(destroys), changes, isOpenEnded, mayChangeMore: has("unknown"), keepsChanges };
}

export function isEmpty(targets: Targets): boolean {
  return Object.values(targets).every((list) => list.length === 0);
}

function lossOf(effect: Effect): Targets {
  switch (effect.kind) {
    case "remove":
      // Git takes only what it tracks.
      if (effect.by === "git rm") return { removes: effect.paths, discards: discardsAt(effect.within, true) };
      return joined([{ removes: effect.paths }, picked(effect)]);
    case "overwrite":
      return { writes: effect.paths, ...picked(effect) };
    case "edit":
      return { writes: effect.paths };
    case "move":
      return { removes: effect.from ? [effect.from] : [] };
    case "discard": {
      const { dir, revision, of, staged } = effect;
      const paths = [...effect.paths, ...effect.within];
      if (of !== "changes") return { cleans: paths.map((path) => ({ path, ignored: of !== "untracked" })) };
      return { discards: discardsAt(paths, staged), brings: dir && revision ? [{ dir, revision }] : [] };
    }
    case "rewrite":
    case "branch":
    case "tag": {
      const { dir, refs = [], revision } = effect;
      return { drops: dir ? refs.map((ref) => ({ dir, ref, to: revision })) : [] };
    }
    default:
      return {};
  }
}

function sideEffectsOf(effect: Effect, dirs: string[]): Targets {
  switch (effect.kind) {
    case "unknown":
      return { checkouts: dirs };
    case "move":
      return { removes: [effect.to] };
    case "edit": {
      // A formatter passes over what git ignores. Without git, its folders are all that there is to go by.
      const loose = effect.within.filter((folder) => !checkoutOf(folder));
      return { checkouts: [...effect.within, ...(effect.unknown ? dirs : [])], writes: loose };
    }
    case "discard":
    case "download":
    case "push":
      return {};
    default: {
      if (!("dir" in effect) || !effect.dir) return {};
      const { dir, revision } = effect;
      return { checkouts: [dir], brings: revision ? [{ dir, revision }] : [] };
    }
  }
}

function picked({ within, names }: Files): Targets {
  return names ? { sweeps: within.map((path) => ({ path, names })) } : { removes: within };
}

function discardsAt(paths: string[], staged: boolean): Targets["discards"] {
  return paths.map((path) => ({ path, staged }));
}

function isUnforeseen(effect: Effect): boolean {
  if (effect.kind === "rewrite" || effect.kind === "branch") return effect.dir === undefined;
  return "unknown" in effect && effect.unknown;
}

/** A loop repeats its effects. */
function joined(all: Targets[]): Targets {
  const lists: Record<string, Map<string, unknown>> = {};
  for (const [key, list = []] of all.flatMap((targets) => Object.entries<unknown[] | undefined>({ ...targets }))) {
    lists[key] ??= new Map();
    for (const item of list) lists[key].set(JSON.stringify(item), item);
  }
  return Object.fromEntries(Object.entries(lists).map(([key, items]) => [key, [...items.values()]]));
}
