import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../../base/config/config.ts";
import type { EventStore } from "./event-store.ts";
import { DAY_MS } from "./periods.ts";

const BATCH_ROWS = 500;
const BATCH_PAGES = 500;
/** SQLite's lock is not fair: without a pause, a tap's write could miss every gap between batches. */
const PAUSE_MS = 25;

/** Steps from type to type along their index, where DISTINCT would read every event. */
const ANY_TYPE = `type IN (
  WITH RECURSIVE types (name) AS (
    SELECT min(type) FROM events
    UNION ALL SELECT (SELECT min(type) FROM events WHERE type > name) FROM types WHERE name IS NOT NULL)
  SELECT name FROM types)`;

type Retention = Pick<Config, "keepStepsDays" | "keepEventsDays">;

/** Forgets step detail and events that at `now` are older than their settings allow, and gives their room back. */
export async function prune(log: EventStore, config: Retention, now: number): Promise<void> {
  async function inBatches(change: string, condition: string, days: number): Promise<void> {
    const batch = `SELECT seq FROM events WHERE ${condition} AND at < ? LIMIT ${BATCH_ROWS}`;
    const statement = `${change} WHERE seq IN (${batch}) RETURNING seq`;
    const before = now - days * DAY_MS;
    while ((await log.database.query(statement, before)).length === BATCH_ROWS) await sleep(PAUSE_MS);
  }

  await inBatches("DELETE FROM events", ANY_TYPE, config.keepEventsDays);
  await inBatches("DELETE FROM events", "type = 'step'", config.keepStepsDays);
  await inBatches("UPDATE events SET steps = NULL", "steps IS NOT NULL", config.keepStepsDays);
  await releaseFreePages(log);
}

/** The time of the newest event, if there is one. */
export async function lastEventAt(log: EventStore): Promise<number | undefined> {
  const [row] = await log.database.query<{ at: number | null }>(`SELECT max(at) AS at FROM events WHERE ${ANY_TYPE}`);
  return row?.at ?? undefined;
}

async function releaseFreePages({ database: { query } }: EventStore): Promise<void> {
  const [row] = await query<{ freelist_count: number }>("PRAGMA freelist_count");
  for (let left = row?.freelist_count ?? 0; left > 0; left -= BATCH_PAGES) {
    await query(`PRAGMA incremental_vacuum(${BATCH_PAGES})`);
    await sleep(PAUSE_MS);
  }
  // The file shrinks only when its write-ahead log is copied back.
  await query("PRAGMA wal_checkpoint(PASSIVE)");
}
