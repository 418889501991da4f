import type { Hide } from "../../policy/secrets/mask.ts";
import type { Capability, Finding, GrantablePart } from "../../policy/verdict.ts";

/** What the service may know of a finding in order to grant it. A grant neither holds a secret nor sends one away. */
export function grantablePart(finding: GrantablePart & Pick<Finding, "text">, hide: Hide): GrantablePart {
  const { rule, risk, guarded, text, grantable, coveredBy = [] } = finding;
  const holdsSecret = (each = "") => hide(each) !== each;
  const hasSecret = [text, grantable?.words.join(" "), grantable?.pattern].some(holdsSecret);
  const mayBeOffered = ({ id }: Capability) => (hasSecret ? id.startsWith("localhost ") : !holdsSecret(id));
  return {
    rule,
    risk,
    guarded,
    grantable: hasSecret ? undefined : grantable,
    coveredBy: coveredBy.filter((capabilities) => capabilities.every(mayBeOffered)),
  };
}
