import type { Push } from "../effects.ts";
import { type Examined, raises, withInnerParts } from "../engine/examined.ts";
import { exactPattern } from "../engine/patterns.ts";
import { isInCheckout } from "../paths/places.ts";
import { isLiteral } from "../shell/value.ts";
import { type Context, effectOf, invocationOf, type Matcher, valuesOf } from "./capability.ts";
import { isProtectedBranch, namesBranch } from "./protected-branches.ts";
import { type Destination, destinationOf, maySwitchBranch } from "./push-destination.ts";

export const pushingBranches: Matcher = (invocation, context) => {
  const push = effectOf(invocation, "push");
  if (!push?.dir || !context.facts.projectOf(push.dir)) return undefined;
  const destination = destinationOf(push, invocation.part, context);
  if (!destination?.isPlain || !/^\w[\w.-]*$/.test(destination.remote)) return undefined;

  const { remote, repository, defaultBranch = "main" } = destination;
  const id = `push ${remote} ${repository}`;
  const reached = protectedAmong(destination);
  if (reached.length === 0) {
    return { capabilities: [{ id, label: `pushing to ${remote}, except ${defaultBranch}` }], lifts: ["push"] };
  }
  // Words that name the branch can be granted as they are. Others mean something else on each branch.
  const words = ["git", ...valuesOf(invocation.args)];
  if (!invocation.args.every(isLiteral) || reached.every((branch) => namesBranch(words, branch))) return undefined;
  const label = `exactly ${exactPattern(words)}, to ${remote}/${reached.join(" and ")}`;
  return { capabilities: [{ id: `${id} ${label}`, label, exact: true }], lifts: ["push"] };
};

/** It may push to a protected branch that its words do not name, so no grant of those words speaks for it. */
export function hidesProtectedPush(part: Examined, context: Context): boolean {
  const parts = withInnerParts(part);
  return parts.some((each) => {
    const invocation = invocationOf(each);
    const push = invocation && effectOf(invocation, "push");
    if (!push) return raises(each, "push", "force-push") && !each.call?.inner.length;
    const neighbours = [...context.neighbours, ...parts.filter((other) => other !== each && other !== part)];
    const destination = destinationOf(push, each, { ...context, neighbours });
    if (destination) return !protectedAmong(destination).every((name) => namesBranch(wordsOf(part), name));
    return hasCommits(push, { ...context, neighbours });
  });
}

/** It may push to a protected branch that these words do not name. */
export function mayReachProtectedBranch(push: Push, part: Examined, context: Context, words: string[]): boolean {
  const destination = destinationOf(push, part, context);
  if (destination) return !protectedAmong(destination).every((name) => namesBranch(words, name));
  const named = push.refs.map(({ source, destination = source }) => destination.replace(/^(refs\/)?heads\//, ""));
  if (named.length > 0 && named.every((name) => name !== "HEAD" && namesBranch(words, name))) return false;
  return named.some((name) => isProtectedBranch(name)) || push.extra === "unknown" || hasCommits(push, context);
}

/** Outside a checkout there is nothing to push, unless the same command makes one. */
function hasCommits({ dir }: Push, { facts, neighbours }: Context): boolean {
  return !dir || isInCheckout(dir, facts) || neighbours.some(maySwitchBranch);
}

function protectedAmong({ branches, defaultBranch }: Destination): string[] {
  return branches.filter((branch) => isProtectedBranch(branch, defaultBranch));
}

function wordsOf({ call }: Examined): string[] {
  return call?.spellings[0] ?? [];
}
