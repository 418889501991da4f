import type { Judgement, Summary } from "../verdict.ts";
import { isListed } from "../wording.ts";
import { bySeverity, strictest } from "./concerns.ts";

/** Past this length, a hazard of a kind that is already named is only counted. It is six lines on a phone. */
const MAX_LENGTH = 240;

/** The strictest judgement, with a reason that also names the other hazards, so that none hides another. */
export function summarise(first: Summary, others: Summary[]): Summary {
  const { decision, rule, risk, reason } = strictest(first, others);
  if (decision === "allow" || others.length === 0) return strictest(first, others);

  const alike = [first, ...others].flatMap((each) => (each.decision === decision ? (each.hazards ?? each) : []));
  // A block's reason ends in advice, which need not be repeated. Ordinary work is no hazard.
  const distinct = firstOfEach(alike, decision === "deny" ? "rule" : "reason");
  const isTelling = (each: Judgement) => each.rule === rule || !isListed(each.rule, "unknown-option unknown-word");
  const hazards = distinct.filter((each) => each.risk !== "low" && isTelling(each)).sort(bySeverity);
  if (hazards.length < 2) return { decision, rule, risk, reason };
  return {
    decision,
    rule,
    risk,
    reason: nameAll(hazards),
    hazards: hazards.map(({ decision, rule, risk, reason }) => ({ decision, rule, risk, reason })),
  };
}

function nameAll(hazards: Judgement[]): string {
  const named = new Set(firstOfEach(hazards, "rule"));
  let length = [...named].reduce((sum, { reason }) => sum + reason.length, 0);
  for (const hazard of hazards.filter((each) => !named.has(each))) {
    length += hazard.reason.length;
    if (length <= MAX_LENGTH) named.add(hazard);
  }
  const reasons = hazards.filter((hazard) => named.has(hazard)).map(({ reason }) => reason);
  if (named.size < hazards.length) reasons.push(`And ${hazards.length - named.size} more like these.`);
  return reasons.join(" ");
}

function firstOfEach(judgements: Judgement[], key: "rule" | "reason"): Judgement[] {
  const firsts = new Map<string, Judgement>();
  for (const each of judgements) if (!firsts.has(each[key])) firsts.set(each[key], each);
  return [...firsts.values()];
}
