import * as z from "zod/mini";
import type { Risk } from "../policy/verdict.ts";
import { readAll, type Store } from "./collection.ts";
import { type Database, withDatabase } from "./database.ts";

/** A tap stored its grant and recorded its approval in the same moment. */
const SAME_TAP_MS = 2000;
/** Format 2 marked a request that a stop had ended by this note alone. */
const STOP_NOTE = "The owner has stopped this session. End your turn now.";

const absent = z.optional(z.never());
const oldGrant = z.looseObject({
  machine: z.string(),
  project: z.string(),
  pattern: z.string(),
  createdAt: z.number(),
  highRisk: z.boolean(),
  risk: absent,
});
type OldGrant = z.output<typeof oldGrant>;

/**
 * Rewrites what earlier formats kept in Keyv, in SQLite and Redis alike. Each step knows its records by their shape,
 * so it can be repeated. `record` is the database that holds the decisions behind the grants.
 */
export async function migrateCollections(store: Store, record: string): Promise<void> {
  await migrateGrants(store, record);
  await rewrite(store, "switches", z.literal(true), (on, key) => (key.startsWith("desk:") ? "desk" : on));
  for (const name of ["open-requests", "closed-requests"]) {
    await rewrite(store, name, z.looseObject({ kind: absent }), (request) => ({ ...request, kind: "command" }));
    const stopped = z.looseObject({ settlement: z.looseObject({ note: z.literal(STOP_NOTE) }) });
    await rewrite(store, name, stopped, (request) => ({
      ...request,
      settlement: { ...request.settlement, stopped: true, note: "the session was stopped" },
    }));
  }
}

export function migrateGrants(store: Store, record: string): Promise<void> {
  return rewrite(store, "grants", oldGrant, async (grant) => ({
    ...grant,
    risk: await withDatabase(record, (database) => riskShown(grant, database)),
  }));
}

async function rewrite<Old>(
  store: Store,
  name: string,
  old: z.ZodMiniType<Old>,
  change: (value: Old, key: string) => unknown,
) {
  const records = await store.collection(name, z.unknown());
  for (const [key, value] of await readAll(records)) {
    const found = old.safeParse(value);
    const changed = found.success ? await change(found.data, key) : value;
    if (changed !== value) await records.set(key, changed);
  }
}

/** The risk that a grant's card showed, for one of format 1, which kept only whether that was high. */
export async function riskShown(grant: OldGrant, { query }: Database): Promise<Risk> {
  if (grant.highRisk) return "high";
  const { machine, project, pattern, createdAt } = grant;
  const [card] = await query<{ risk: Risk }>(
    `SELECT risk FROM decisions WHERE outcome = 'approved' AND at BETWEEN ? AND ? AND machine = ? AND project = ?
       AND coalesce(pattern = ?, true) ORDER BY abs(at - ?) LIMIT 1`,
    createdAt - SAME_TAP_MS,
    createdAt + SAME_TAP_MS,
    machine,
    project,
    pattern,
    createdAt,
  );
  const risk = card?.risk ?? (await leastRiskOf(pattern));
  return risk === "low" ? "low" : "medium";
}

/** With its card no longer on record, a wildcard counts as granted for its plainest use that asks. */
async function leastRiskOf(pattern: string): Promise<Risk> {
  if (!pattern.endsWith(" *")) return "medium";
  const { classify } = await import("../policy/classify.ts");
  const stem = pattern.slice(0, -2);
  const verdicts = [stem, `${stem} a`].map((use) =>
    classify(use, { profile: "readonly", cwd: "/nonexistent/project" }),
  );
  return verdicts.find(({ decision }) => decision === "ask")?.risk ?? "low";
}
