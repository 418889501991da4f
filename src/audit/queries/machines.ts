import type { EventStore } from "../event-store.ts";

/** Each machine with a decision on record, the most recently active first. */
export function machinesSeen(log: EventStore): Promise<{ machine: string; lastSeenAt: number }[]> {
  return log.database.aside(({ query }) =>
    query("SELECT machine, max(at) AS lastSeenAt FROM decisions GROUP BY machine ORDER BY lastSeenAt DESC"),
  );
}
