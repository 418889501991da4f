import type { Examined } from "../engine/examined.ts";
import { Options } from "../engine/options.ts";
import type { Facts } from "../facts/facts.ts";
import { isLiteral } from "../shell/value.ts";
import { isListed } from "../wording.ts";
import { type Context, invocationOf, raises, valuesOf } from "./capability.ts";
import { type GitCommand, readGitCommand } from "./git-command.ts";

/** After these, the same branch is checked out and follows the same remote. */
const KEEPS_BRANCH = "add commit rm mv restore reset merge cherry-pick revert fetch pull push tag apply clean";
const OTHER_GIT_CLIENTS = "gh glab hub jj gt";

export function maySwitchBranch(part: Examined, facts: Facts): boolean {
  const invocation = invocationOf(part);
  if (part.concerns.length === 0) return false;
  if (!invocation) return raises(part, "opaque", "protected-path");
  const git = readGitCommand(invocation, facts);
  const operands = valuesOf(git?.args ?? []).filter((word) => !word.startsWith("-"));
  if (git?.verb === "stash") return operands[0] === "branch";
  // `git rebase main topic` checks out `topic`.
  if (git?.verb === "rebase") return operands.length !== 1 || valuesOf(git.args).includes("--root");
  if (git) return !isListed(git.verb, KEEPS_BRANCH);
  if (isListed(invocation.program, OTHER_GIT_CLIENTS))
    return !/^(create|comment)$/.test(invocation.args[1]?.value ?? "");
  return raises(part, "opaque", "runs-code", "unknown-program");
}

/** The new branch that is sure to be checked out, as in `git switch -c topic && git push origin HEAD`. */
export function branchCreatedBefore(later: GitCommand, { facts, neighbours }: Context): string | undefined {
  const [only, other] = neighbours.filter((part) => maySwitchBranch(part, facts));
  const invocation = only && !other ? invocationOf(only) : undefined;
  const git = invocation && readGitCommand(invocation, facts);
  if (!git || !isListed(git.verb, "checkout switch") || git.dir !== later.dir) return undefined;
  if (!git.args.every(isLiteral) || !runsOnlyAfter(later.part, git.part)) return undefined;

  const creates = git.verb === "switch" ? "-c --create" : "-b";
  const options = new Options(git.args, { values: creates, switches: "-q --quiet --no-track" });
  const [name, second] = options.sureValuesOf(creates);
  return options.flags.every(({ listed }) => listed) && !second ? name?.value : undefined;
}

function runsOnlyAfter(part: Examined, earlier: Examined): boolean {
  for (let step = part.onlyAfter; step; step = step.onlyAfter) {
    // The very same word, and not only the same text.
    if (step.words[1] === earlier.call?.args[0]) return true;
  }
  return false;
}
