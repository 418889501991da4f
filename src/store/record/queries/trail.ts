import type { TrailStep } from "../../../wire/events.ts";
import type { EventStore } from "../event-store.ts";
import { type EventRow, eventOf, type Recorded } from "../rows.ts";

/** A decision with all its steps in order of time, and how the command then went, where that is known. */
export type RunWithTrail = Recorded<"decision"> & { result?: { at: number; ok?: boolean; durationMs?: number } };

export async function readTrail(log: EventStore, id: string): Promise<RunWithTrail | undefined> {
  const { query } = log.database;
  const [row] = await query<EventRow>("SELECT * FROM events WHERE id = ? AND type = 'decision'", id);
  if (!row) return undefined;
  const decision = eventOf<"decision">(row);
  const separate = await query<EventRow>(
    `SELECT * FROM events INDEXED BY steps_by_request
     WHERE type = 'step' AND json_extract(body, '$.request') = ? ORDER BY seq`,
    id,
  );
  const steps = [...decision.steps, ...waitOf(decision), ...separate.map((each) => eventOf<"step">(each).step)];
  steps.sort((a, b) => a.at - b.at);

  const ran = await resultOf(log, decision);
  if (!ran) return { ...decision, steps };
  const { at, ok, durationMs } = ran;
  const last: TrailStep = {
    at: at - (durationMs ?? 0),
    kind: ok === false ? "error" : "output",
    name: "run",
    durationMs: durationMs ?? 0,
    ok: ok !== false,
    detail: describeResult(ran),
  };
  return { ...decision, steps: [...steps, last], result: { at, ok, durationMs } };
}

function waitOf({ at, waitedMs, outcome, by }: Recorded<"decision">): TrailStep[] {
  if (waitedMs === undefined) return [];
  const ok = outcome !== "unreachable";
  const detail = by ? `${outcome} by ${by}` : outcome;
  return [
    { at: at - waitedMs, kind: ok ? "decision" : "error", name: "wait for a person", durationMs: waitedMs, ok, detail },
  ];
}

export function describeResult({ ok }: { ok?: boolean }): string {
  if (ok === undefined) return "ran";
  return ok ? "succeeded" : "failed";
}

/** Where an agent gives calls no ids, one `call` recurs, and each result belongs to the decision just before it. */
async function resultOf(log: EventStore, decision: Recorded<"decision">): Promise<Recorded<"result"> | undefined> {
  if (decision.call === undefined) return undefined;
  const twoOthers = (side: "<" | ">") =>
    log.database.query<EventRow>(
      `SELECT * FROM events INDEXED BY events_by_call WHERE type IN ('decision', 'result')
         AND json_extract(body, '$.session') = ? AND json_extract(body, '$.call') = ? AND machine = ?
         AND (at, type, seq) ${side} (SELECT at, type, seq FROM events WHERE id = ?)
       ORDER BY at, type, seq LIMIT 2`,
      decision.session,
      decision.call,
      decision.machine,
      decision.id,
    );
  const [next] = await twoOthers(">");
  const earlier = next ? [] : await twoOthers("<");
  // A lone result that precedes its decision was timed by another machine's clock.
  const row = earlier.length === 1 ? earlier[0] : next;
  return row?.type === "result" ? eventOf<"result">(row) : undefined;
}
