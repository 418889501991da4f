import type { EventStore } from "../event-store.ts";
import { type EventRow, eventOf, type Recorded } from "../rows.ts";

const CALLS = 5;
/** Worded as the index of calls is, so that no other session's events are read. */
const IN_SESSION = "type IN ('decision', 'result') AND json_extract(body, '$.session') = ?1 AND machine = ?2";

/** `ok` is null while there is no result, or where the agent says only that the call ran. */
export type Call = Recorded<"decision"> & { hasEnded: boolean; ok: boolean | null };

/** A session's last few calls that the gate decided, latest first. */
export async function latestCalls(log: EventStore, ref: { session: string; machine: string }): Promise<Call[]> {
  const rows = await log.database.aside(({ query }) =>
    query<EventRow & { result: string | null }>(
      `SELECT call.*, (
         SELECT body FROM events INDEXED BY events_by_call
         WHERE ${IN_SESSION} AND json_extract(body, '$.call') = call.body ->> 'call' AND at >= call.at AND type = 'result'
       ) AS result FROM (
         SELECT * FROM events INDEXED BY events_by_call WHERE ${IN_SESSION} AND type = 'decision'
         ORDER BY at DESC, seq DESC LIMIT ${CALLS}
       ) AS call ORDER BY at DESC, seq DESC`,
      ref.session,
      ref.machine,
    ),
  );
  return rows.map(({ result, ...row }) => {
    return { ...eventOf<"decision">(row), hasEnded: result !== null, ok: JSON.parse(result ?? "{}").ok ?? null };
  });
}
