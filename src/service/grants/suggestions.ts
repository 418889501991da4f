import { visible } from "../../base/visible.ts";
import type { EventStore } from "../../store/record/event-store.ts";
import type { Grants } from "./grants.ts";
import { MAX_OFFER_LENGTH } from "./offer.ts";
import { describeTerms, type Terms } from "./terms.ts";

export interface Suggestion {
  machine: string;
  project: string;
  terms: Terms;
  /** How often the owner approved what it covers. */
  count: number;
}

type Row = Omit<Suggestion, "terms"> & { id: string | null; label: string; pattern: string; onlyLow: number };

/**
 * What the owner approved at least twice in a project and never denied there, most approved first: a capability or,
 * where none fitted, a pattern that was never high-risk.
 */
export async function suggestions(log: EventStore, grants: Pick<Grants, "stands">): Promise<Suggestion[]> {
  const rows = await log.database.aside(({ query }) =>
    query<Row>(
      `SELECT decisions.machine, coalesce(body ->> '$.repository.root', project) AS project,
         body ->> '$.capability.id' AS id, body ->> '$.capability.label' AS label,
         pattern, min(risk = 'low') AS onlyLow, count(*) AS count
       FROM decisions JOIN events USING (seq)
       WHERE outcome IN ('approved', 'denied') AND coalesce(body ->> '$.capability.id', pattern) IS NOT NULL
       GROUP BY 1, 2, 3, iif(body ->> '$.capability' IS NULL, pattern, NULL)
       HAVING count >= 2 AND NOT max(outcome = 'denied' OR
         ((risk = 'high' OR body ->> '$.guarded' IS NOT NULL) AND body ->> '$.capability' IS NULL))
       ORDER BY count DESC, max(decisions.at) DESC`,
    ),
  );
  return rows
    .map((row) => ({ machine: row.machine, project: row.project, terms: termsOf(row), count: row.count }))
    .filter(({ terms }) => visible(describeTerms(terms)).length <= MAX_OFFER_LENGTH)
    .filter(({ terms, machine, project }) => !grants.stands(terms, { machine, project }));
}

function termsOf({ id, label, pattern, onlyLow }: Row): Terms {
  return id === null ? { pattern, risk: onlyLow ? "low" : "medium" } : { capability: { id, label } };
}
