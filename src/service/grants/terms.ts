import * as z from "zod/mini";
import { riskToGrant } from "../../policy/engine/concerns.ts";
import { exactPattern, matchesWhole } from "../../policy/engine/patterns.ts";
import type { GrantablePart } from "../../policy/verdict.ts";
import { capability, risk } from "../../wire/events.ts";

const RISKS = ["low", "medium", "high"];

export const capabilityTerms = z.object({
  capability,
  /** The one command that the owner narrowed it to. That command must still fall inside the capability. */
  onlyFor: z.optional(z.string()),
});

/** An exact invocation. One from an early version, or from a suggestion, may end in a wildcard. */
export const patternTerms = z.object({
  pattern: z.string(),
  /** The risk that it was granted for. It lifts no higher one. */
  risk,
});

/** What a grant allows, apart from where and for how long. */
export type Terms = z.output<typeof capabilityTerms> | z.output<typeof patternTerms>;

export interface GrantableRequest {
  parts: GrantablePart[];
  command?: string;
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

  const { words, pattern, grave } = part.grantable ?? {};
  const grant = standing.find((terms: Terms) => {
    if (!words || !("pattern" in terms)) return false;
    if (grave && terms.pattern !== pattern && terms.pattern !== exactPattern(words)) return false;
    return RISKS.indexOf(riskToGrant(part)) <= RISKS.indexOf(terms.risk) && matchesWhole(terms.pattern, words);
  });
  return grant && [grant];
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
