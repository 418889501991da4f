import type { Profile, RuleList } from "../../base/config/config.ts";
import type { Judgement, Summary } from "../verdict.ts";
import { brief } from "../wording.ts";
import { withAdvice } from "./built-in-blocks.ts";
import { type Concern, RULES } from "./concerns.ts";
import type { Examined } from "./examined.ts";
import { insideClaudeRule, matchesInOrder, matchesWhole, readingsOf, spellsOut } from "./patterns.ts";
import { summarise } from "./reasons.ts";

/** The owner's choices, with the project's rules merged in. */
export interface Policy {
  profile: Profile;
  allow: RuleList;
  /** A trusted project's `allow`, which holds only inside that project. */
  allowInProject: RuleList;
  ask: RuleList;
  deny: RuleList;
  soften: string[];
  /** The call asks to run outside the agent's sandbox. */
  unsandboxed?: boolean;
}

const APPROVED: Record<Profile, string[]> = {
  readonly: [],
  standard: ["project-check"],
  relaxed: ["project-check", "project-work", "undoable", "unproven-code", "own-process", "install-committed"],
};

export function isApproved({ rule }: Concern, policy: Policy): boolean {
  return APPROVED[policy.profile].includes(rule);
}

/** The strictest of the concerns under this policy, or `otherwise` where there are none. */
export function weigh(concerns: Concern[], policy: Policy, otherwise: Judgement): Summary {
  // After the first thing that is not known, the rest of an invocation may be misread.
  const firstUnknown = concerns.find(({ rule }) => rule.startsWith("unknown-"));
  const telling = concerns.filter((concern) => concern === firstUnknown || !concern.rule.startsWith("unknown-"));
  telling.sort((a, b) => Number(a.incidental ?? false) - Number(b.incidental ?? false));
  const [first, ...others] = telling.map((concern): Judgement => {
    const { decision } = RULES[concern.rule];
    const { risk = RULES[concern.rule].risk } = concern;
    const softened = concern.rule !== "self-protection" && policy.soften.includes(concern.rule);
    if (softened) return { decision: "ask", rule: concern.rule, risk, reason: concern.reason };
    return {
      decision: isApproved(concern, policy) ? "allow" : decision,
      rule: concern.rule,
      risk,
      reason: withAdvice(concern),
    };
  });
  return first ? summarise(first, others) : otherwise;
}

export const patternOf = (rule: RuleList[number]) => (typeof rule === "string" ? rule : rule.pattern);

/** The user's `deny` and `ask` rules that match an invocation under any of its spellings. */
export function userConcerns(spellings: string[][], policy: Policy): Concern[] {
  return (["deny", "ask"] as const).flatMap((list) => {
    const matches = (pattern: string) => spellings.some((words) => matchesInOrder(pattern, words));
    const rule = policy[list].find((each) => readingsOf(patternOf(each)).some(matches));
    if (rule === undefined) return [];
    const why = typeof rule === "string" || !rule.reason ? "" : ` ${rule.reason}`;
    return { rule: `user-${list}` as const, reason: `It matches the ${list} rule "${brief(patternOf(rule))}".${why}` };
  });
}

/** The `allow` patterns that match an invocation. */
export function allowingPatterns({ call }: Examined, policy: Policy): string[] {
  if (!call?.known) return [];
  return allowPatterns(call.inProject, policy).filter((each) =>
    call.spellings.some((words) => matchesWhole(each, words)),
  );
}

/** An `allow` pattern matches the invocation that a variable is set for, and spells out all that is set. */
export function allowsSetting({ setFor }: Examined, policy: Policy): boolean {
  if (!setFor) return false;
  const { settings, spellings, inProject } = setFor;
  return allowPatterns(inProject, policy).some(
    (pattern) => spellsOut(pattern, settings) && spellings.some((words) => matchesWhole(pattern, words)),
  );
}

function allowPatterns(inProject: boolean, policy: Policy): string[] {
  const patterns = [...policy.allow, ...(inProject ? policy.allowInProject : [])].map(patternOf);
  return patterns.flatMap(readingsOf).filter((pattern) => !isClaudeAllowAll(pattern));
}

/** `Bash(*)` arrives in pasted lists, where it would switch the gate off unnoticed. So it allows nothing. */
export function isClaudeAllowAll(pattern: string): boolean {
  const inside = insideClaudeRule(pattern);
  return inside !== undefined && /^[\s:*]*$/.test(inside);
}
