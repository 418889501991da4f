import type { HookTotals, SpoolEntry } from "../../wire/protocol.ts";
import type { EventStore } from "./event-store.ts";

/** Those that are already stored are ignored. */
export async function storeTimings(log: EventStore, entries: SpoolEntry[], machine: string): Promise<void> {
  const timings = entries.filter(({ type }) => type === "timings");
  if (timings.length === 0) return;
  await log.database.query(
    `INSERT INTO timings (id, machine, runs) SELECT value ->> 'id', ?, value -> 'runs' FROM json_each(?) WHERE true
     ON CONFLICT (id) DO NOTHING`,
    machine,
    JSON.stringify(timings),
  );
}

/** The busiest first. */
export function hookTotalsOf(log: EventStore, machine: string): Promise<HookTotals[]> {
  return log.database.aside(({ query }) =>
    query<HookTotals>(
      `SELECT value ->> 0 AS name, value ->> 1 AS source, value ->> 2 AS event, count(*) AS executions,
         sum(value ->> 4) AS failures, sum(value ->> 3) AS totalExecutionTime, avg(value ->> 3) AS averageTime,
         max(value ->> 3) AS longestTime
       FROM timings, json_each(runs) WHERE machine = ? GROUP BY 1, 2, 3 ORDER BY totalExecutionTime DESC`,
      machine,
    ),
  );
}
