import type { Examined } from "../engine/examined.ts";
import { Options } from "../engine/options.ts";
import type { Facts } from "../facts/facts.ts";
import { printsCurrentBranch, withHeadSpelledOut } from "../programs/git-remotes.ts";
import { isLiteral } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { branchCreatedBefore, maySwitchBranch } from "./branch-switches.ts";
import { type Context, invocationOf, raises, valuesOf } from "./capability.ts";
import { type GitCommand, readGitCommand, repositoryAt } from "./git-command.ts";

const PLAIN_FLAGS = "-u -q -v -n --set-upstream --quiet --verbose --dry-run --porcelain --progress --atomic";
/** They do more than a plain push, but to no other branch. */
const FURTHER_FLAGS = "-f -d --force --force-if-includes --delete --no-verify --tags --follow-tags";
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
export function destinationOf(push: GitCommand, context: Context): Destination | undefined {
  const { dir } = push;
  const { facts, neighbours } = context;
  const printsBranch = push.args.some(printsCurrentBranch);
  // A substitution follows neither `git -C` nor `env -C` into another checkout.
  const isElsewhere = ({ cwd, call }: Examined) =>
    call?.spellings[0][0] === "git" && facts.checkoutOf(facts.realPath(cwd ?? "/")) !== facts.checkoutOf(dir ?? "/");
  if (printsBranch && neighbours.some(isElsewhere)) return undefined;
  const args = push.args.map(withHeadSpelledOut);
  const options = new Options(args, {
    switches: `${PLAIN_FLAGS} ${FURTHER_FLAGS}`,
    optional: "--force-with-lease",
    values: "-o --push-option",
  });
  const settings = dir === undefined ? undefined : facts.git.settings(dir);
  if (!dir || !settings || !args.every(isLiteral) || options.flags.some(({ listed }) => !listed)) return undefined;

  const setting = (key: string) => settings.get(key);
  const [named, ...refspecs] = valuesOf(options.operands);
  // What a new branch follows is not in the settings yet.
  const needsNoUpstream = named !== undefined && !pushesToUpstream(setting);
  const staysOnBranch = !neighbours.some((part) => maySwitchBranch(part, facts));
  const created = () => (needsNoUpstream ? branchCreatedBefore(push, context) : undefined);
  const current = staysOnBranch ? facts.git.branch(dir) : created();
  // git reads the printed name as a refspec, and a branch may be called `+main`.
  if (printsBranch && (current === undefined || plainName(current) !== current)) return undefined;
  const remote =
    named ??
    setting(`branch.${current}.pushremote`) ??
    setting("remote.pushdefault") ??
    setting(`branch.${current}.remote`) ??
    "origin";
  if (setting(`remote.${remote}.push`) || isOn(setting(`remote.${remote}.mirror`))) return undefined;
  if (refspecs.length === 0 && setting("push.default") === "matching") return undefined;

  const sources = refspecs.map((refspec) => refspec.split(":", 1)[0] ?? "");
  const head = `refs/remotes/${remote}/HEAD`;
  const wanted = sources.flatMap((name) => [`refs/heads/${name}`, `refs/tags/${name}`]);
  const refs = facts.git.refs(dir, [head, ...wanted]);
  const repository = { setting, current, remote };
  const branches = (refspecs.length > 0 ? refspecs : [undefined]).map((each) => branchReached(each, repository));
  // A branch that is a link to another sends its commits to that one.
  if (!refs || wanted.some((ref) => refs.get(ref)) || !branches.every((name) => name !== undefined)) return undefined;

  const mayGainTags = neighbours.some((part) => mayMakeTag(part, facts));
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
    isPlain: options.flags.every(({ name }) => isListed(name, PLAIN_FLAGS)) && sources.every(isBranch) && !sendsMore,
  };
}

/** The branch on the remote that a refspec updates, or that a push without one does. */
function branchReached(refspec: string | undefined, { setting, current, remote }: Repository): string | undefined {
  const [source = "HEAD", destination] = refspec?.replace(/^\+/, "").split(":") ?? [];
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

function mayMakeTag(part: Examined, facts: Facts): boolean {
  const invocation = invocationOf(part);
  const git = invocation && readGitCommand(invocation, facts);
  if (git) return isListed(git.verb, "tag fetch pull update-ref");
  return raises(part, "opaque", "runs-code", "unknown-program", "changes-state", "publish");
}
