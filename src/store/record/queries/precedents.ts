import type { Subject } from "../../../policy/verdict.ts";
import type { Refusals } from "../../../wire/protocol.ts";
import type { EventStore } from "../event-store.ts";
import { DAY_MS } from "../periods.ts";
import { type EventRow, eventOf } from "../rows.ts";

const REFUSALS = 5;

/** What the owner denied in this project in the past week, latest first, each once. A plan sent back is no refusal. */
export async function recentRefusals(log: EventStore, where: { machine: string; project: string }): Promise<Refusals> {
  // Beside max(), SQLite takes the other columns from the row that holds the maximum.
  const rows = await log.database.query<EventRow>(
    `SELECT events.*, max(decisions.at) AS latest FROM decisions INDEXED BY decisions_by_outcome JOIN events USING (seq)
     WHERE outcome = 'denied' AND decisions.at >= ? AND decisions.machine = ? AND project = ?
       AND coalesce(asked_kind, '') NOT IN ('question', 'plan')
     GROUP BY body ->> 'command' ORDER BY latest DESC LIMIT ${REFUSALS}`,
    Date.now() - 7 * DAY_MS,
    where.machine,
    where.project,
  );
  return rows.map(eventOf<"decision">).map(({ command, note }) => ({ command, note }));
}

/** The hosts and packages among `subjects` that no allowed or approved command has had. */
export async function unseenSubjects(log: EventStore, subjects: Subject[]): Promise<Subject[]> {
  const asked = subjects.filter(({ kind }) => kind === "host" || kind === "package");
  if (asked.length === 0) return [];
  return log.database.query<Subject>(
    `SELECT DISTINCT asked.value ->> 'kind' AS kind, asked.value ->> 'value' AS value FROM json_each(?) AS asked
     WHERE NOT EXISTS (
       SELECT 1 FROM subjects CROSS JOIN decisions USING (seq)
       WHERE subjects.value = asked.value ->> 'value' AND subjects.kind = asked.value ->> 'kind'
         AND outcome IN ('allowed', 'approved'))`,
    JSON.stringify(asked),
  );
}
