// What a command is about to commit or push, as changes to files.
import type { Home } from "../base/config/home.ts";
import { type Effect, effectsOfKind, type Push } from "../policy/effects.ts";
import { committedEntry, type FileChange } from "./changes.ts";
import { type Entry, sameEntry } from "./entries.ts";
import { Git } from "./git.ts";
import { LIMITS } from "./limits.ts";
import { commitOf } from "./repository.ts";
import { Scan } from "./scan.ts";
import { checkoutOf } from "./targets.ts";

const LOOKING_MS = 800;
const UMASK = 0o022;
const RAW_DIFF = ["-r", "-z", "--raw", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
const RAW_RECORD = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g;

export interface Outgoing {
  project: string;
  changes: FileChange[];
  /** Other parts of the command run first, and may add to it. */
  mayGrow: boolean;
}

/** `effects` are all of one command's, in order. Undefined where it cannot be told. Throws where git fails. */
export function outgoingOf(home: Home, effects: Effect[]): Outgoing | undefined {
  const last = effects.findLastIndex(({ kind }) => kind === "commit" || kind === "push");
  const all = { effects: effects.slice(0, last + 1) };
  const steps = effectsOfKind(all, "stage", "commit", "push");
  const checkouts = new Set(steps.map(({ dir }) => dir && checkoutOf(dir)));
  const [project] = checkouts;
  const switches = effectsOfKind(all, "switch");
  const pushes = effectsOfKind(all, "push");
  const movesHead = switches.some(({ keepsCommit }) => !keepsCommit) || effectsOfKind(all, "merge").length > 0;
  if (!project || checkouts.size > 1 || movesHead || pushes.some((push) => push.extra || push.dryRun)) return undefined;

  const scan = new Scan(home, { ...LIMITS, checkpointMs: LOOKING_MS });
  const git = scan.git(project);
  const commits = steps.some(({ kind }) => kind === "commit");
  const branch = switches.at(-1)?.creates ?? git.list(["branch", "--show-current"], "\n")[0];
  const ranges =
    pushes.length > 0
      ? pushes.flatMap((push) => rangesOf(push, git, branch))
      : [{ source: "HEAD", base: commitOf(git) }];
  const changes = ranges.flatMap(({ source, base = emptyTree(git) }) =>
    commits && source === "HEAD"
      ? afterCommits(all.effects, base, git, scan)
      : rawChanges(git, project, ["diff-tree", base, source]),
  );
  const isForeseen = (effect: Effect) =>
    effect.kind === "stage" ? effect.takes : ["commit", "push", "switch", "download"].includes(effect.kind);
  return { project, changes, mayGrow: commits && !all.effects.every(isForeseen) };
}

/** For each ref that it sends, the commit from which on it is new to the remote's branch. */
function rangesOf({ remote, refs }: Push, git: Git, branch: string | undefined) {
  const setting = (name: string) => git.settings().findLast(({ key }) => key === name)?.value;
  const chosen = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`].map(setting);
  const to = remote ?? chosen.find(Boolean) ?? "origin";
  const mode = setting("push.default");
  if (refs.length === 0 && (mode === "matching" || setting(`remote.${to}.push`) || setting(`remote.${to}.mirror`)))
    return [];

  const upstream = mode === "upstream" ? setting(`branch.${branch}.merge`) : undefined;
  return (refs.length > 0 ? refs : [{ source: "HEAD", destination: upstream }]).flatMap((ref) => {
    const isCurrent = ["HEAD", "@", branch, `refs/heads/${branch}`].includes(ref.source);
    const source = isCurrent ? "HEAD" : ref.source && commitOf(git, ref.source);
    if (!source) return [];
    const name = (ref.destination ?? (isCurrent ? branch : ref.source))?.replace(/^refs\/heads\//, "");
    const tip = commitOf(git, `refs/remotes/${to}/${name}`);
    return { source, base: baseOf(git, commitOf(git, source), tip ?? `--remotes=${to}`) };
  });
}

/** The latest of a commit's ancestors that the other side has. */
function baseOf(git: Git, commit: string | undefined, theirs: string): string | undefined {
  if (!commit) return undefined;
  const walked = git.list(["rev-list", "--boundary", commit, "--not", theirs, "--"], "\n");
  if (walked.length === 0) return commit;
  const shared = walked.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
  return shared.length > 1 ? git.list(["merge-base", commit, ...shared], "\n")[0] : shared[0];
}

/** From `base` to what the index will hold, once the command has staged what it names. */
function afterCommits(effects: Effect[], base: string, git: Git, scan: Scan): FileChange[] {
  const steps = effectsOfKind({ effects }, "stage", "commit");
  const commits = steps.filter(({ kind }) => kind === "commit");
  const takesIndex = commits.some(({ takes }) => !takes?.only);
  const head = commitOf(git) ?? base;
  const start = rawChanges(git, git.dir, takesIndex ? ["diff-index", "--cached", base] : ["diff-tree", base, head]);
  const changes = new Map(start.map((change) => [change.name, change]));

  const staging = steps.slice(0, steps.findLastIndex(({ kind }) => kind === "commit") + 1);
  for (const { dir, takes } of staging) {
    if (!takes || !dir) continue;
    const there = new Git(dir, scan.deadline);
    const paths = ["--", ...(takes.pathspecs.length > 0 ? takes.pathspecs : [":/"])];
    const exclusions = takes.untracked === "all" ? [] : ["--exclude-standard"];
    const untracked = takes.untracked
      ? there.list(["ls-files", "-z", "--others", "--full-name", ...exclusions, ...paths])
      : [];
    const added = untracked.map((path) => ({ name: `${git.dir}/${path}`, before: null }));
    for (const { name, before } of [...added, ...rawChanges(there, git.dir, ["diff-index", base, ...paths])]) {
      changes.set(name, { kind: "file", name, before, after: asGitKeepsIt(scan.add(name.replace(/\/$/, ""))) });
    }
  }
  return [...changes.values()].filter(({ before, after }) => !sameEntry(before, after));
}

function rawChanges(git: Git, checkout: string, [command = "", ...args]: string[]): FileChange[] {
  const output = git.run([...git.withoutFilters(), command, ...RAW_DIFF, ...args]).toString();
  return [...output.matchAll(RAW_RECORD)].map(([, oldMode = "", mode = "", oldId = "", id = "", path]) => {
    const name = `${checkout}/${path}`;
    // An id of zeros stands for no file, or for one that git has not read.
    const entry = (mode: string, id: string) =>
      /^0+$/.test(id) ? null : committedEntry(name, { mode, id }, { checkout, checked: true, umask: UMASK }, git);
    return { kind: "file", name, before: entry(oldMode, oldId), after: entry(mode, id) };
  });
}

function asGitKeepsIt(entry: Entry): Entry {
  if (entry?.kind === "folder") return { kind: "unsaved", why: "repository" };
  return entry?.kind === "file" ? { ...entry, mode: entry.mode & 0o100 ? 0o755 : 0o644 } : entry;
}

function emptyTree(git: Git): string {
  return git.run(["hash-object", "-t", "tree", "--stdin"]).toString().trim();
}
