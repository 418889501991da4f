import { mask } from "../../policy/secrets/mask.ts";
import type { Capability, Finding, GrantablePart, Verdict } from "../../policy/verdict.ts";

/** What the service may know of a finding in order to grant it. A grant neither holds a secret nor sends one away. */
export function grantablePart(finding: GrantablePart & Pick<Finding, "text">, verdict?: Verdict): GrantablePart {
  const { rule, risk, text, grantable, coveredBy = [] } = finding;
  const holdsSecret = (each = "") => mask(each, verdict) !== each;
  const hasSecret = [text, grantable?.words.join(" "), grantable?.pattern].some(holdsSecret);
  const mayBeOffered = ({ id }: Capability) => (hasSecret ? id.startsWith("localhost ") : !holdsSecret(id));
  return {
    rule,
    risk,
    grantable: hasSecret ? undefined : grantable,
    coveredBy: coveredBy.filter((capabilities) => capabilities.every(mayBeOffered)),
  };
}
