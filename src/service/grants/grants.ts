import { newId } from "../../base/ids.ts";
import type { Store } from "../../store/collection.ts";
import { StoredMap } from "../../store/stored-map.ts";
import { type Grant, type GrantScope, grant as grantSchema } from "./grant.ts";
import { covering, describeTerms, type GrantableRequest, keyOfTerms, type Terms } from "./terms.ts";

const SESSION_GRANT_LIFE_MS = 24 * 3600 * 1000;

type ScopedRequest = GrantableRequest & Required<GrantScope>;

export class Grants {
  private constructor(
    private readonly grants: StoredMap<Grant>,
    private readonly recordNotice: (message: string) => void,
  ) {}

  static async open(store: Store, recordNotice: (message: string) => void): Promise<Grants> {
    return new Grants(await StoredMap.open(store, "grants", grantSchema), recordNotice);
  }

  list(): Grant[] {
    const standing = this.grants.values().filter((grant) => !hasLapsed(grant, Date.now()));
    return standing.sort((a, b) => a.createdAt - b.createdAt);
  }

  stands(terms: Terms, scope: GrantScope): boolean {
    return this.#inForce(scope).some((grant) => keyOfTerms(grant) === keyOfTerms(terms));
  }

  /** Grants for `add` to store. One that already stands is left out, so that undoing these leaves it standing. */
  draft(offered: Terms[], scope: GrantScope, by: string): Grant[] {
    const fresh = offered.filter((terms) => !this.stands(terms, scope));
    return fresh.map((terms) => ({ ...terms, ...scope, by, id: newId(), createdAt: Date.now(), uses: 0 }));
  }

  async add(grant: Grant): Promise<void> {
    await this.grants.set(grant.id, grant);
    this.recordNotice(`${grant.by} granted ${describeGrant(grant)}`);
  }

  /** The places in `parts` of those that grants cover. */
  coveredParts(request: ScopedRequest): number[] {
    return this.#covering(request).flatMap((grants, index) => (grants ? index : []));
  }

  /** The grants that cover every part of the request, each with this use counted. */
  async use(request: ScopedRequest): Promise<Grant[] | undefined> {
    const matches = this.#covering(request);
    if (matches.length === 0 || !matches.every((grants) => grants !== undefined)) return undefined;
    const used = [...new Set(matches.flat())];
    for (const { id } of used) {
      const stands = await this.grants.update(id, (grant) => grant && { ...grant, uses: grant.uses + 1 });
      if (!stands) return undefined;
    }
    return used;
  }

  /** Undefined where it is gone already. */
  async revoke(id: string, by: string): Promise<Grant | undefined> {
    const grant = await this.grants.set(id, undefined);
    if (grant) this.recordNotice(`${by} revoked the grant ${describeGrant(grant)}`);
    return grant;
  }

  async prune(now: number): Promise<void> {
    for (const grant of this.grants.values()) if (hasLapsed(grant, now)) await this.grants.set(grant.id, undefined);
  }

  #covering(request: ScopedRequest): (Grant[] | undefined)[] {
    const standing = this.#inForce(request);
    return request.parts.map((part) => covering(part, request, standing));
  }

  #inForce(scope: GrantScope): Grant[] {
    return this.list()
      .filter(({ machine, project }) => machine === scope.machine && project === scope.project)
      .filter(({ session }) => session === undefined || session === scope.session);
  }
}

function describeGrant(grant: Grant): string {
  const { project, machine, session } = grant;
  const duration = session === undefined ? "always" : `for session ${session}`;
  return `${describeTerms(grant)} in ${project} on ${machine}, ${duration}`;
}

function hasLapsed(grant: Grant, now: number): boolean {
  return grant.session !== undefined && now - grant.createdAt > SESSION_GRANT_LIFE_MS;
}
