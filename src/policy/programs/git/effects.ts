import { basename, join } from "node:path";
import type { Files, GitStep, RefChange } from "../../effects.ts";
import type { Call } from "../../engine/call.ts";
import type { Options } from "../../engine/options.ts";
import { asOwnPattern, someWithin, UNKNOWN_FILES } from "../../paths/named-files.ts";
import type { Word } from "../../shell/steps.ts";
import { isKnown, isLiteral, UNKNOWN, type Value } from "../../shell/value.ts";
import { isListed } from "../../wording.ts";

/** The folder that a subcommand of git works in, unless git may have been pointed elsewhere. */
export function gitDir({ outerFlags, realCwd }: Call): string | undefined {
  const isPointedAway = outerFlags.some(({ name, value }) =>
    /^(--(git|work|name|bare)|core\.worktree)/i.test(name === "-c" ? (value?.value ?? "") : name),
  );
  const folders = outerFlags.filter(({ name }) => name === "-C");
  return isPointedAway || folders.length > 1 || realCwd === UNKNOWN ? undefined : realCwd;
}

/** It runs in a known folder, with the settings that are found there. */
export function isPlainGit(call: Call): boolean {
  return gitDir(call) !== undefined && call.outerFlags.every(({ name }) => isListed(name, "-C -P --no-pager"));
}

export function yieldStep(call: Call, kind: GitStep["kind"] | "switch", revision?: Value): void {
  call.yields({ kind, dir: gitDir(call), revision: revisionOf(revision) });
}

/** For a step that stages files as they are. With no `paths` it takes them all. */
export function yieldTaking(call: Call, kind: "stage" | "commit", paths: Word[], how: Partial<GitStep["takes"]>): void {
  const takes = { pathspecs: paths.map(({ value }) => value), ...how };
  if (paths.every(isKnown)) call.yields({ kind, dir: gitDir(call), takes });
  else for (const step of new Set(["stage", kind] as const)) yieldStep(call, step);
}

export function yieldRefChange(call: Call, kind: RefChange["kind"], refs?: string[]): void {
  call.yields({ kind, dir: gitDir(call), refs });
}

/** The current branch is moved to a commit or rebuilt on it, and keeps its changes, unless `how` says otherwise. */
export function yieldRewrite(call: Call, onto: Value | undefined, how: Partial<RefChange> = {}): void {
  const revision = revisionOf(onto);
  call.yields({ kind: "rewrite", dir: gitDir(call), refs: ["HEAD"], revision, keepsChanges: true, ...how });
}

/** Without pathspecs, it is for the whole checkout. Files that come from a commit replace what is staged too. */
export function yieldDiscard(call: Call, pathspecs: Value[] = [], source?: Value): void {
  const staged = pathspecs.length === 0 || source !== undefined;
  const files = filesOf(call, pathspecs);
  call.yields({ kind: "discard", dir: gitDir(call), of: "changes", staged, revision: revisionOf(source), ...files });
}

export function yieldClean(call: Call, pathspecs: Value[], ignored: boolean): void {
  const of = ignored ? "untracked-and-ignored" : "untracked";
  call.yields({ kind: "discard", dir: gitDir(call), of, staged: false, ...filesOf(call, pathspecs) });
}

/** `git stash drop` takes the latest stash unless it is given one, by its name or number. */
export function yieldStashDrop(call: Call, { operands: [stash] }: Options): void {
  const number = stash ? /^(?:stash@\{)?(\d+)\}?$/.exec(stash.value)?.[1] : "0";
  const isOne = number !== undefined && call.name.endsWith(" drop");
  yieldRefChange(call, "rewrite", [isOne ? `refs/stash@{${number}}` : "refs/stash"]);
}

function revisionOf(word: Value | undefined): string | undefined {
  return word && isLiteral(word) ? word.value.replace(/^-$/, "@{-1}") : undefined;
}

/** `creates` lists the flags that name a new branch, and `resets` those that may name one that exists. */
export function yieldSwitch(call: Call, options: Options, creates: string, resets: string): void {
  const [name, second] = options.sureValuesOf(creates);
  const isSure = isPlainGit(call) && call.args.every(isLiteral) && options.hasOnly(`${creates} -q --quiet --no-track`);
  const created = isSure && !second ? name?.value : undefined;
  const keepsCommit = created && options.operands.length === 0 ? true : undefined;
  call.yields({
    kind: "switch",
    dir: gitDir(call),
    revision: revisionOf(options.operands.at(-1)),
    creates: created,
    keepsCommit,
  });
  if (options.mayHave(resets)) yieldRefChange(call, "branch");
}

export function yieldMoves(call: Call, options: Options): void {
  yieldStep(call, "stage");
  const [target] = call.entries(options.operands.slice(-1)).paths;
  const sources = call.entries(options.operands.slice(0, -1));
  if (target === undefined || sources.within.length > 0) call.yields({ kind: "unknown" });
  if (target === undefined) return;
  const keepsExisting = !options.mayHave("-f --force");
  for (const from of sources.paths) {
    const to = call.facts.kindOf(target) === "folder" ? join(target, basename(from)) : target;
    call.yields({ kind: "move", from, to, keepsExisting });
    if (!keepsExisting) call.overwrites({ value: to });
  }
}

/** Undefined unless each name is known. */
export function refsNamed(prefix: string, names: Word[]): string[] | undefined {
  const isName = (word: Word) => isLiteral(word) && !/^-$|@/.test(word.value);
  return names.every(isName) ? names.map(({ value }) => prefix + value) : undefined;
}

/** git expands wildcards itself, and a leading colon can reach the whole checkout. */
export function asPathspec(call: Call, word: Value): Value {
  const checkout = call.facts.checkoutOf(call.realCwd) ?? call.realCwd;
  if (gitDir(call) === undefined) return { value: UNKNOWN };
  return asOwnPattern(word.value.startsWith(":") ? { value: `${checkout}/*` } : word);
}

function filesOf(call: Call, pathspecs: Value[]): Files {
  const dir = gitDir(call);
  if (dir === undefined) return UNKNOWN_FILES;
  if (pathspecs.length === 0) return someWithin(call.facts.checkoutOf(dir) ?? dir);
  return call.entries(pathspecs.map((word) => asPathspec(call, word)));
}
