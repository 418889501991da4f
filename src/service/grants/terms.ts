import * as z from "zod/mini";
import { isProtectedBranch } from "../../policy/capabilities/protected-branches.ts";
import { exactPattern, matchesWhole } from "../../policy/engine/patterns.ts";
import type { GrantablePart } from "../../policy/verdict.ts";
import { capability, risk } from "../../wire/events.ts";

const RISKS = ["low", "medium", "high"];

export const capabilityTerms = z.object({
  capability,
  /** The one command that the owner narrowed it to. That command must still fall inside the capability. */
  onlyFor: z.optional(z.string()),
});

/** An exact invocation. It may end in a wildcard where it comes from a hook that knows no capabilities. */
export const patternTerms = z.object({
  pattern: z.string(),
  /** The risk that its card showed. It lifts no higher one. */
  risk: z.optional(risk),
  /** All that format 1 kept of that risk. */
  highRisk: z.boolean(),
});

/** What a grant allows, apart from where and for how long. */
export type Terms = z.output<typeof capabilityTerms> | z.output<typeof patternTerms>;

export interface GrantableRequest {
  parts: GrantablePart[];
  command?: string;
  branch?: string;
}

/** Those of the standing grants that together cover a part. */
export function covering<Grant extends Terms>(
  part: GrantablePart,
  request: GrantableRequest,
  standing: Grant[],
): Grant[] | undefined {
  const spellings = [undefined, request.command, part.grantable && exactPattern(part.grantable.words)];
  const grantOf = (id: string) =>
    standing.find(
      (terms: Terms) => "capability" in terms && terms.capability.id === id && spellings.includes(terms.onlyFor),
    );
  for (const capabilities of part.coveredBy ?? []) {
    const grants = capabilities.map(({ id }) => grantOf(id));
    if (grants.length > 0 && grants.every((grant) => grant !== undefined)) return grants;
  }

  const words = grantableWords(part, request);
  const grant = standing.find((terms: Terms) => {
    if (!words || !("pattern" in terms)) return false;
    return RISKS.indexOf(part.risk) <= RISKS.indexOf(terms.risk ?? "low") && matchesWhole(terms.pattern, words);
  });
  return grant && [grant];
}

/** The words that a pattern may speak for. */
export function grantableWords(part: GrantablePart, { command = "", branch }: GrantableRequest): string[] | undefined {
  const words = part.grantable?.words;
  if (!words || part.coveredBy || !/^(force-)?push$/.test(part.rule)) return words;

  // A hook that knows no capabilities has not looked where a push goes, so that is told from what it sent.
  if (words.some((word) => /^--(al|mi|br)|\*|^\+?:$/.test(word))) return undefined;
  const [, ...refspecs] = words.slice(words.indexOf("push") + 1).filter((word) => !word.startsWith("-"));
  const namesBranches =
    words.includes("push") && refspecs.length > 0 && !refspecs.some((each) => /^\+?(HEAD|@)$/i.test(each));
  const mayBeOnProtected = isProtectedBranch(branch ?? "") || /\b(checkout|switch|cd)\b| -C /.test(command);
  return namesBranches || !mayBeOnProtected ? words : undefined;
}

/** Completes "This allows…". */
export function describeTerms(terms: Terms): string {
  if ("pattern" in terms) return terms.pattern;
  return terms.onlyFor === undefined ? terms.capability.label : `${terms.onlyFor}, as ${terms.capability.label}`;
}

/** Equal for terms that allow the same. */
export function keyOfTerms(terms: Terms): string {
  return JSON.stringify("pattern" in terms ? [terms.pattern, terms.risk] : [terms.capability.id, terms.onlyFor, null]);
}
