import { withDatabase } from "../../store/database.ts";

/** Short statements leave Node's worker threads free for approvals in between. */
const BATCH_ROWS = 2000;

/**
 * Builds a new database from the events that another holds at one moment. Nothing else is ever written to it,
 * so no pending request or token can linger there, even in a free page.
 */
export function copyEvents(from: string, to: string): Promise<{ events: number; decisions: number }> {
  return withDatabase(to, async ({ query }) => {
    // A copy that is cut short is thrown away, so it needs no journal.
    await query("PRAGMA journal_mode = MEMORY");
    await query("PRAGMA cache_size = -16000");
    await query("ATTACH ? AS source", from);
    await query("BEGIN");
    for (let copied = BATCH_ROWS; copied === BATCH_ROWS; ) {
      await query(
        `INSERT INTO main.events SELECT seq, id, at, type, machine, body, steps FROM source.events
         WHERE seq > (SELECT coalesce(max(seq), 0) FROM main.events) ORDER BY seq LIMIT ${BATCH_ROWS}`,
      );
      copied = (await query<{ rows: number }>("SELECT changes() AS rows"))[0]?.rows ?? 0;
    }
    await query("COMMIT");
    const [counts] = await query<{ events: number; decisions: number }>(
      "SELECT (SELECT count(*) FROM main.events) AS events, (SELECT count(*) FROM main.decisions) AS decisions",
    );
    return counts ?? { events: 0, decisions: 0 };
  });
}
