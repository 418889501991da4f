import { withHost } from "../programs/github.ts";
import type { Capability } from "../verdict.ts";
import { repositoryAt } from "./addresses.ts";
import { effectOf, type Matcher } from "./capability.ts";

export const postingToGitHub: Matcher = (invocation, { facts }) => {
  const post = effectOf(invocation, "github-post");
  if (!post?.plain) return undefined;
  if (post.threadsOf) return { capabilities: post.threadsOf.map(threadsOf), lifts: ["changes-state"] };
  const settings = facts.git.settings(invocation.cwd);
  if (!settings) return undefined;
  const own = repositoryAt(settings.get("remote.origin.url") ?? "").toLowerCase();
  const usual = repositoryAt(defaultRepository(settings)).toLowerCase();
  const named = post.repositories.map((address) => repositoryAt(address).toLowerCase());
  const [reached = usual] = named;
  if (![own, usual].includes(reached) || named.some((each) => each === "" || each !== reached)) return undefined;
  const label = `opening and commenting on ${reached === own ? "this repository" : reached}'s PRs and issues`;
  return { capabilities: [{ id: `github ${reached}`, label }], lifts: ["changes-state", "unknown-word"] };
};

/** A thread's id names its repository by a number that the checkout does not hold, so the grant keeps that number. */
function threadsOf(repository: number): Capability {
  const label = `replying to and resolving review threads in this thread's repository (no. ${repository})`;
  return { id: `github-threads ${repository}`, label };
}

/** Where gh posts unless told: what `gh repo set-default` chose, or else a fork's upstream before its origin. */
function defaultRepository(settings: Map<string, string>): string {
  const urlOf = (remote: string) => settings.get(`remote.${remote}.url`);
  const all = [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remotes = ["upstream", "github", "origin", ...all].filter(urlOf);
  for (const remote of remotes) {
    const chosen = settings.get(`remote.${remote}.gh-resolved`);
    if (chosen) return chosen === "base" ? (urlOf(remote) ?? "") : withHost(chosen);
  }
  return urlOf(remotes[0] ?? "origin") ?? "";
}
