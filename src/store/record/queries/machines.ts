import type { EventStore } from "../event-store.ts";

/** Each machine with a decision on record, the most recently active first. */
export function machinesSeen(log: EventStore): Promise<{ machine: string; lastSeenAt: number }[]> {
  return log.database.aside(({ query }) =>
    query("SELECT machine, max(at) AS lastSeenAt FROM decisions GROUP BY machine ORDER BY lastSeenAt DESC"),
  );
}

/** The names under which the service itself has written to the record, the latest first. */
export async function serviceNames(log: EventStore): Promise<string[]> {
  const rows = await log.database.query<{ machine: string }>(
    `SELECT machine FROM events
     WHERE type = 'telegram-call' OR (type = 'notice' AND body ->> 'message' LIKE '% granted % on ' || machine || ', %')
     GROUP BY machine ORDER BY max(seq) DESC`,
  );
  return rows.map(({ machine }) => machine);
}

/** Counts and finds one machine's decisions as another's. The events themselves stay as they were written. */
export async function reindexMachine(log: EventStore, from: string, to: string): Promise<void> {
  await log.database.query("UPDATE decisions SET machine = ? WHERE machine = ?", to, from);
}
