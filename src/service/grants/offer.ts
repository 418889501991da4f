import { visible } from "../../base/visible.ts";
import { riskToGrant } from "../../policy/engine/concerns.ts";
import { exactPattern, matchesWhole } from "../../policy/engine/patterns.ts";
import type { GrantablePart } from "../../policy/verdict.ts";
import { describeTerms, type GrantableRequest, keyOfTerms, type Terms } from "./terms.ts";

/** The owner must see all that they grant, so it has to fit on a card. */
export const MAX_OFFER_LENGTH = 400;
const MAX_TERMS = 10;

/** Grants that would let this very request through next time. */
export interface Offer {
  terms: Terms[];
  /** False where they may be granted for the session only. */
  always: boolean;
  /** They allow this command and no other. */
  exact: boolean;
}

export interface OfferedRequest extends GrantableRequest {
  /** The places in `parts` of those that a grant already covers. */
  grantedParts?: number[];
}

/** The widest that fits: a capability for each part, or else its exact words. */
export function offerFor(request: OfferedRequest): Offer | undefined {
  return joined(request, (part) => {
    const [capabilities] = part.coveredBy ?? [];
    if (!capabilities) return offerOfWords(part);
    return {
      terms: capabilities.map(({ id, label }) => ({ capability: { id, label } })),
      always: true,
      exact: capabilities.every(({ exact }) => exact),
    };
  });
}

/** The same, narrowed to this command. Undefined where that is no narrower. */
export function exactOfferFor(request: OfferedRequest): Offer | undefined {
  const { command } = request;
  const widest = offerFor(request);
  if (!widest || command === undefined || widest.exact) return undefined;
  return joined(request, (part) => {
    const [capabilities] = part.coveredBy ?? [];
    if (!capabilities) return offerOfWords(part);
    const onlyFor = part.grantable ? exactPattern(part.grantable.words) : command;
    return {
      terms: capabilities.map(({ id, label }) => ({ capability: { id, label }, onlyFor })),
      always: widest.always && riskToGrant(part) !== "high",
      exact: true,
    };
  });
}

function offerOfWords(part: GrantablePart): Offer | undefined {
  const [grantable, risk] = [part.grantable, riskToGrant(part)];
  if (!grantable) return undefined;
  const pattern = exactPattern(grantable.words);
  if (!matchesWhole(pattern, grantable.words)) return undefined;
  return { terms: [{ pattern, risk }], always: risk !== "high", exact: true };
}

/** Nothing is offered unless every part that still asks can be granted. */
function joined(request: OfferedRequest, offerOf: (part: GrantablePart) => Offer | undefined): Offer | undefined {
  const offers = request.parts.filter((_, at) => !request.grantedParts?.includes(at)).map(offerOf);
  if (offers.length === 0 || !offers.every((offer) => offer !== undefined)) return undefined;
  const terms = [...new Map(offers.flatMap((offer) => offer.terms).map((each) => [keyOfTerms(each), each])).values()];
  const fits = terms.length <= MAX_TERMS && visible(terms.map(describeTerms).join("\n")).length <= MAX_OFFER_LENGTH;
  if (!fits) return undefined;
  return { terms, always: offers.every(({ always }) => always), exact: offers.every(({ exact }) => exact) };
}
