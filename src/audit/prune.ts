import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../config/config.ts";
import type { EventStore } from "./event-store.ts";
import { DAY_MS } from "./periods.ts";

const BATCH_ROWS = 500;
/** SQLite's lock is not fair: without a pause, a tap's write could miss every gap between batches. */
const PAUSE_MS = 25;

/** Forgets step detail and events that are older than their settings allow. */
export async function prune(log: EventStore, config: Pick<Config, "keepStepsDays" | "keepEventsDays">): Promise<void> {
  async function inBatches(change: string, condition: string, days: number): Promise<void> {
    const batch = `SELECT seq FROM events WHERE ${condition} AND at < ? LIMIT ${BATCH_ROWS}`;
    const statement = `${change} WHERE seq IN (${batch}) RETURNING seq`;
    const before = Date.now() - days * DAY_MS;
    while ((await log.database.query(statement, before)).length === BATCH_ROWS) await sleep(PAUSE_MS);
  }

  // Steps from type to type along their index, where DISTINCT would read every event.
  const anyType = `type IN (
    WITH RECURSIVE types (name) AS (
      SELECT min(type) FROM events
      UNION ALL SELECT (SELECT min(type) FROM events WHERE type > name) FROM types WHERE name IS NOT NULL)
    SELECT name FROM types)`;
  await inBatches("DELETE FROM events", anyType, config.keepEventsDays);
  await inBatches("DELETE FROM events", "type = 'step'", config.keepStepsDays);
  await inBatches("UPDATE events SET steps = NULL", "steps IS NOT NULL", config.keepStepsDays);
}
