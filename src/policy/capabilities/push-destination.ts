import { effectsOfKind, type Push, type PushedRef } from "../effects.ts";
import { type Examined, raises } from "../engine/examined.ts";
import { isListed } from "../wording.ts";
import { repositoryAt } from "./addresses.ts";
import type { Context } from "./capability.ts";

const OTHER_GIT_CLIENTS = "gh glab hub jj gt";
const BRANCH_NAME = /^\w[\w./+@-]*$/;

/** Where a `git push` would go now. */
export interface Destination {
  remote: string;
  /** The remote's address. Empty where it has none. */
  repository: string;
  defaultBranch?: string;
  branches: string[];
  /** It only adds commits to those branches: no force, deletion, tag or skipped hook. */
  isPlain: boolean;
}

interface Repository {
  setting(key: string): string | undefined;
  /** The branch that is checked out when the push starts, where that is sure. */
  current?: string;
  remote: string;
}

/** Undefined where it cannot be told, as for `--all`, or after a part that may switch branches. */
export function destinationOf(push: Push, part: Examined, { facts, neighbours }: Context): Destination | undefined {
  const { dir, printsBranch } = push;
  if (dir === undefined || push.extra === "unknown") return undefined;
  // A substitution follows neither `git -C` nor `env -C` into another checkout.
  const isElsewhere = (other: Examined) =>
    programOf(other) === "git" && facts.checkoutOf(facts.realPath(other.cwd ?? "/")) !== facts.checkoutOf(dir);
  const settings = printsBranch && neighbours.some(isElsewhere) ? undefined : facts.git.settings(dir);
  if (!settings) return undefined;

  const setting = (key: string) => settings.get(key);
  // What a new branch follows is not in the settings yet.
  const needsNoUpstream = push.remote !== undefined && !pushesToUpstream(setting);
  const switches = neighbours.filter(maySwitchBranch);
  const created = needsNoUpstream ? branchCreatedBefore(part, dir, switches) : undefined;
  const current = switches.length === 0 ? facts.git.branch(dir) : created;
  // git reads the printed name as a refspec, and a branch may be called `+main`.
  if (printsBranch && (current === undefined || plainName(current) !== current)) return undefined;
  const chosen = push.remote ?? (current && facts.git.pushRemote(dir, current));
  if (chosen === undefined) return undefined;
  const remote = chosen || "origin";
  if (setting(`remote.${remote}.push`) || isOn(setting(`remote.${remote}.mirror`))) return undefined;
  if (push.refs.length === 0 && setting("push.default") === "matching") return undefined;

  const sources = push.refs.map(({ source }) => source);
  const head = `refs/remotes/${remote}/HEAD`;
  const wanted = sources.flatMap((name) => [`refs/heads/${name}`, `refs/tags/${name}`]);
  const refs = facts.git.refs(dir, [head, ...wanted]);
  const repository = { setting, current, remote };
  const branches = (push.refs.length > 0 ? push.refs : [{ source: "HEAD" }]).map((each) =>
    branchReached(each, repository),
  );
  // A branch that is a link to another sends its commits to that one.
  if (!refs || wanted.some((ref) => refs.get(ref)) || !branches.every((name) => name !== undefined)) return undefined;

  const mayGainTags = neighbours.some(mayMakeTag);
  const isBranch = (name: string) =>
    name === "HEAD" ||
    (BRANCH_NAME.test(name) &&
      !/^(tag$|(refs\/)?tags\/)/.test(name) &&
      !refs.has(`refs/tags/${name}`) &&
      (refs.has(`refs/heads/${name}`) || !mayGainTags));
  const hasSubmodules = facts.exists(`${facts.checkoutOf(dir)}/.gitmodules`);
  const sendsMore =
    isOn(setting("push.followtags")) ||
    /^on/.test(setting("push.recursesubmodules") ?? "") ||
    (hasSubmodules && isOn(setting("submodule.recurse")));
  return {
    remote,
    repository: repositoryAt(setting(`remote.${remote}.pushurl`) ?? setting(`remote.${remote}.url`) ?? ""),
    defaultBranch: refs.get(head)?.replace(`refs/remotes/${remote}/`, "") || undefined,
    branches,
    isPlain: push.plain && push.refs.every(({ source, forced }) => isBranch(source) && !forced) && !sendsMore,
  };
}

/** The branch on the remote that a ref updates. */
function branchReached(
  { source, destination }: Omit<PushedRef, "forced">,
  { setting, current, remote }: Repository,
): string | undefined {
  const local = /^(HEAD|@)$/i.test(source) ? current : plainName(source);
  if (destination !== undefined) return plainName(destination);
  const followsUpstream = pushesToUpstream(setting) && setting(`branch.${local}.remote`) === remote;
  return followsUpstream ? plainName(setting(`branch.${local}.merge`) ?? "") : local;
}

function pushesToUpstream(setting: Repository["setting"]): boolean {
  return /^(upstream|tracking)$/.test(setting("push.default") ?? "");
}

function plainName(ref: string): string | undefined {
  const name = ref.replace(/^(refs\/)?heads\//, "");
  return BRANCH_NAME.test(name) && !/^(refs\/|remotes\/|tags\/|(\w+_)?HEAD$)/i.test(name) ? name : undefined;
}

function isOn(value: string | undefined): boolean {
  return value !== undefined && !/^(false|no|off|0)$/i.test(value);
}

function mayMakeTag(part: Examined): boolean {
  if (effectsOfKind(part, "tag", "download").length > 0) return true;
  if (programOf(part) === "git") return raises(part, "destroy") && !part.described;
  return raises(part, "opaque", "runs-code", "unknown-program", "changes-state", "publish");
}

/** After it, another branch may be checked out, or the same one may follow another remote. */
export function maySwitchBranch(part: Examined): boolean {
  if (part.concerns.length === 0) return false;
  if (!part.call) return raises(part, "opaque", "protected-path");
  if (effectsOfKind(part, "switch", "branch").length > 0) return true;
  if (programOf(part) === "git")
    return (
      effectsOfKind(part, "stage", "commit", "merge", "stash", "download", "discard", "rewrite", "tag", "push")
        .length === 0
    );
  if (isListed(programOf(part), OTHER_GIT_CLIENTS))
    return !/^\S+ \S+ (create|comment)$/.test(part.call.subcommand ?? "");
  return raises(part, "opaque", "runs-code", "unknown-program");
}

/** The new branch that is sure to be checked out, as in `git switch -c topic && git push origin HEAD`. */
function branchCreatedBefore(push: Examined, dir: string, [only, other]: Examined[]): string | undefined {
  if (!only || other || programOf(only) !== "git") return undefined;
  const [effect] = effectsOfKind(only, "switch");
  for (let step = push.onlyAfter; step && effect?.dir === dir; step = step.onlyAfter) {
    // The very same word, and not only the same text.
    if (step.words[1] === only.call?.args[0]) return effect.creates;
  }
  return undefined;
}

function programOf({ call }: Examined): string {
  return call?.spellings[0][0] ?? "";
}
