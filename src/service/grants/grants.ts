import { isAbout, type Repository } from "../../base/config/project-rules.ts";
import { newId } from "../../base/ids.ts";
import { KeyedMutex } from "../../base/keyed-mutex.ts";
import type { Store } from "../../store/collection.ts";
import { StoredMap } from "../../store/stored-map.ts";
import { type Grant, type GrantScope, grant as grantSchema } from "./grant.ts";
import { covering, describeTerms, type GrantableRequest, keyOfTerms, type Terms } from "./terms.ts";

const SESSION_GRANT_LIFE_MS = 24 * 3600 * 1000;

type ScopedRequest = GrantableRequest & GrantScope & { session: string };

export class Grants {
  /** Drafts that are not stored yet. An answer to another card may ask for the same meanwhile. */
  readonly #drafts = new Set<Grant>();
  readonly #upkeep = new KeyedMutex();

  private constructor(
    private readonly grants: StoredMap<Grant>,
    private readonly recordNotice: (message: string) => void,
  ) {}

  static async open(store: Store, recordNotice: (message: string) => void): Promise<Grants> {
    const grants = new Grants(await StoredMap.open(store, "grants", grantSchema), recordNotice);
    await grants.#mergeTwins();
    return grants;
  }

  list(): Grant[] {
    const standing = this.grants.values().filter((grant) => !hasLapsed(grant, Date.now()));
    return standing.sort((a, b) => a.createdAt - b.createdAt);
  }

  stands(terms: Terms, scope: GrantScope): boolean {
    return [...this.list(), ...this.#drafts].some(
      (grant) => holdsIn(grant, scope) && keyOfTerms(grant) === keyOfTerms(terms),
    );
  }

  /** Grants for `add` to store. One that already stands is left out, so that undoing these leaves it standing. */
  draft(offered: Terms[], scope: GrantScope, by: string): Grant[] {
    const fresh = offered.filter((terms) => !this.stands(terms, scope));
    const { root: project, marks } = repositoryIn(scope);
    const place = { machine: scope.machine, project, marks, session: scope.session };
    const drafts = fresh.map((terms) => ({ ...terms, ...place, by, id: newId(), createdAt: Date.now(), uses: 0 }));
    for (const draft of drafts) this.#drafts.add(draft);
    return drafts;
  }

  async add(grant: Grant): Promise<void> {
    await this.grants.set(grant.id, grant).finally(() => this.#drafts.delete(grant));
    this.recordNotice(`${grant.by} granted ${describeGrant(grant)}`);
  }

  /** The places in `parts` of those that grants cover. */
  coveredParts(request: ScopedRequest): number[] {
    return this.#covering(request).flatMap((grants, index) => (grants ? index : []));
  }

  /** The grants that cover every part of the request, each with this use counted. */
  async use(request: ScopedRequest): Promise<Grant[] | undefined> {
    await this.#upkeep.run("", () => this.#follow(request));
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
    const survivor = this.grants.values().find(({ merged }) => merged?.includes(id));
    const grant = await this.grants.set(survivor?.id ?? id, undefined);
    if (grant) this.recordNotice(`${by} revoked the grant ${describeGrant(grant)}`);
    return grant;
  }

  async prune(now: number): Promise<void> {
    for (const grant of this.grants.values()) if (hasLapsed(grant, now)) await this.grants.set(grant.id, undefined);
  }

  #covering(request: ScopedRequest): (Grant[] | undefined)[] {
    const standing = this.list().filter((grant) => holdsIn(grant, request));
    return request.parts.map((part) => covering(part, request, standing));
  }

  /** Ties a project's grants to its repository as it is now, so that they outlive a worktree, a new clone or a new origin. */
  async #follow(scope: GrantScope): Promise<void> {
    if (!scope.repository) return;
    const { root: project, marks } = scope.repository;
    const isBehind = (grant: Grant) => grant.project !== project || String(grant.marks ?? "") !== String(marks);
    const behind = this.list().filter((grant) => holdsIn(grant, scope) && isBehind(grant));
    for (const { id } of behind) await this.grants.update(id, (grant) => grant && { ...grant, project, marks });
    if (behind.length > 0) await this.#mergeTwins();
  }

  /** While a grant has a twin, revoking it changes nothing. */
  async #mergeTwins(): Promise<void> {
    const firsts = new Map<string, string>();
    for (const twin of this.list()) {
      const key = JSON.stringify([twin.machine, twin.project, twin.marks ?? [], twin.session, keyOfTerms(twin)]);
      const first = firsts.get(key) ?? twin.id;
      firsts.set(key, first);
      if (first === twin.id) continue;
      const merged = [twin.id, ...(twin.merged ?? [])];
      await this.grants.update(
        first,
        (grant) => grant && { ...grant, uses: grant.uses + twin.uses, merged: merged.concat(grant.merged ?? []) },
      );
      await this.grants.set(twin.id, undefined);
    }
  }
}

function repositoryIn({ project, repository }: GrantScope): Repository {
  return repository ?? { root: project, checkouts: [project], marks: [] };
}

function holdsIn(grant: Grant, scope: GrantScope): boolean {
  const isInProject = isAbout(repositoryIn(scope), grant.project, scope.repository && grant.marks);
  return isInProject && grant.machine === scope.machine && [undefined, scope.session].includes(grant.session);
}

function describeGrant(grant: Grant): string {
  const { project, machine, session } = grant;
  const duration = session === undefined ? "always" : `for session ${session}`;
  return `${describeTerms(grant)} in ${project} on ${machine}, ${duration}`;
}

function hasLapsed(grant: Grant, now: number): boolean {
  return grant.session !== undefined && now - grant.createdAt > SESSION_GRANT_LIFE_MS;
}
