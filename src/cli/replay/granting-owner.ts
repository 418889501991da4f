import { grantablePart } from "../../hook/requests/grantable-part.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import type { Verdict } from "../../policy/verdict.ts";
import { offerFor } from "../../service/grants/offer.ts";
import { covering, type Terms } from "../../service/grants/terms.ts";

/** An owner who takes the widest button on every card: Always, or else This session. */
export class GrantingOwner {
  readonly #grants = new Map<string, Terms[]>();

  /** Whether the command runs without a tap. If it takes one, what its card offers stands from then on. */
  lets(
    verdict: Verdict,
    { command, project, session }: { command: string; project: string; session: string },
  ): boolean {
    if (verdict.decision !== "ask") return verdict.decision === "allow";
    const [always, inSession] = [this.#grantsIn(project), this.#grantsIn(project, session)];
    const asking = verdict.findings.filter(({ decision }) => decision === "ask");
    const request = { command, parts: asking.map((finding) => grantablePart(finding, maskWithoutValues)) };

    const standing = [...always, ...inSession];
    const grantedParts = request.parts.flatMap((part, at) => (covering(part, request, standing) ? at : []));
    if (grantedParts.length === asking.length) return true;
    const offer = offerFor({ ...request, grantedParts });
    if (offer) (offer.always ? always : inSession).push(...offer.terms);
    return false;
  }

  #grantsIn(...scope: string[]): Terms[] {
    const key = JSON.stringify(scope);
    const grants = this.#grants.get(key) ?? [];
    this.#grants.set(key, grants);
    return grants;
  }
}
