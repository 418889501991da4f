import { type DecisionEvent, type DecisionOutcome, ENDINGS, OUTCOMES } from "../../../wire/events.ts";
import type { Database } from "../../database.ts";
import type { EventStore } from "../event-store.ts";
import { localDay, midnight, type Period, startOfPeriod } from "../periods.ts";

const CHART_DAYS = 30;
const TOP_ASKS = 5;

type Kind = NonNullable<DecisionEvent["kind"]>;

export type Counts = Record<DecisionOutcome, number> & { total: number };

/** One agent on one machine. */
export interface AgentActivity {
  agent: string;
  machine: string;
  lastSeenAt: number;
  counts: Counts;
}

export interface Stats {
  period: Period;
  counts: Counts;
  /** From 0 to 1: what rules, grants and the agent settled. Null where there are no decisions. */
  shareWithoutOwner: number | null;
  /** Over the requests that a person approved or denied. */
  answerMs: { median: number; p95: number } | null;
  /** Over all requests, answered or not. */
  waitedMs: number;
  /** The requests to a person, by what they were about. */
  askedAbout: Record<Kind | "command", number>;
  topAsks: { command: string; count: number }[];
  machines: { machine: string; count: number }[];
  /** Oldest first, and at most the latest thirty. */
  days: { day: string; counts: Counts }[];
}

export function readStats(log: EventStore, period: Period, now = Date.now(), timeZone?: string): Promise<Stats> {
  return log.database.aside(async (database) => {
    const since = startOfPeriod(period, now, timeZone);
    // All the figures come from one moment, however many events arrive meanwhile.
    await database.query("BEGIN");
    const tallies = await tally(database, since);
    const counts = countsOf(tallies);
    const machines = groups(tallies, ({ machine }) => machine)
      .map((group) => ({ machine: group[0].machine, count: countsOf(group).total }))
      .sort((a, b) => b.count - a.count);
    return {
      period,
      counts,
      shareWithoutOwner: counts.total > 0 ? (counts.total - askedIn(counts)) / counts.total : null,
      answerMs: await answerTimes(database, since),
      waitedMs: await totalWait(database, since),
      askedAbout: await countByKind(database, since, counts),
      topAsks: await database.query<Stats["topAsks"][number]>(
        `SELECT asked_for AS command, count(*) AS count FROM decisions INDEXED BY decisions_by_ask
         WHERE asked_for IS NOT NULL AND at >= ? GROUP BY asked_for ORDER BY count DESC, asked_for LIMIT ${TOP_ASKS}`,
        since,
      ),
      machines,
      days: await countByDay(database, period === "all" ? await firstDecisionAt(database, now) : since, now, timeZone),
    };
  });
}

/** The requests to a person. */
export function askedIn(counts: Counts): number {
  return ENDINGS.reduce((sum, ending) => sum + counts[ending], 0);
}

/** The most recently active first. */
export async function readAgents(log: EventStore, period: Period, timeZone?: string): Promise<AgentActivity[]> {
  const tallies = await log.database.aside((database) => tally(database, startOfPeriod(period, Date.now(), timeZone)));
  return groups(tallies, ({ agent, machine }) => JSON.stringify([agent, machine]))
    .map((group) => ({
      agent: group[0].agent,
      machine: group[0].machine,
      lastSeenAt: Math.max(...group.map(({ lastAt }) => lastAt)),
      counts: countsOf(group),
    }))
    .sort((a, b) => b.lastSeenAt - a.lastSeenAt);
}

/** Hops along the index from source to source and counts ranges, where GROUP BY would compare every row on record. */
function tally({ query }: Database, since: number) {
  const ofSource = "FROM decisions INDEXED BY decisions_by_source WHERE machine = m AND agent = a AND outcome = value";
  return query<{ machine: string; agent: string; outcome: DecisionOutcome; count: number; lastAt: number }>(
    `WITH RECURSIVE machines (m) AS (
       SELECT min(machine) FROM decisions
       UNION ALL SELECT (SELECT min(machine) FROM decisions WHERE machine > m) FROM machines WHERE m NOT NULL),
     sources (m, a) AS (
       SELECT m, (SELECT min(agent) FROM decisions WHERE machine = m) FROM machines
       UNION ALL SELECT m, (SELECT min(agent) FROM decisions WHERE machine = m AND agent > a) FROM sources WHERE a NOT NULL)
     SELECT m AS machine, a AS agent, value AS outcome,
       (SELECT count(*) ${ofSource} AND at >= ?1) AS count, (SELECT max(at) ${ofSource}) AS lastAt
     FROM sources, json_each(?2) WHERE lastAt >= ?1`,
    since,
    JSON.stringify(OUTCOMES),
  );
}

/** By nearest rank, so each figure is a wait that really happened. A negative one shows only that a clock was set. */
async function answerTimes({ query }: Database, since: number): Promise<Stats["answerMs"]> {
  const answered = "FROM decisions WHERE outcome IN ('approved', 'denied') AND at >= ?1 AND waited_ms >= 0";
  const at = (percent: number) =>
    `(SELECT waited_ms ${answered} ORDER BY waited_ms LIMIT 1 OFFSET (SELECT (count(*) * ${percent} - 1) / 100 ${answered}))`;
  const [times] = await query<NonNullable<Stats["answerMs"]>>(
    `SELECT ${at(50)} AS median, ${at(95)} AS p95 WHERE EXISTS (SELECT 1 ${answered})`,
    since,
  );
  return times ?? null;
}

async function totalWait({ query }: Database, since: number): Promise<number> {
  const [row] = await query<{ waited: number }>(
    `SELECT total(waited_ms) AS waited FROM decisions
     WHERE outcome IN (SELECT value FROM json_each(?)) AND at >= ? AND waited_ms > 0`,
    JSON.stringify(ENDINGS),
    since,
  );
  return row?.waited ?? 0;
}

async function countByKind({ query }: Database, since: number, counts: Counts): Promise<Stats["askedAbout"]> {
  const rows = await query<{ kind: Kind; count: number }>(
    `SELECT asked_kind AS kind, count(*) AS count FROM decisions INDEXED BY decisions_by_kind
     WHERE asked_kind IS NOT NULL AND at >= ? GROUP BY asked_kind`,
    since,
  );
  const asked = { command: askedIn(counts), edit: 0, tool: 0, question: 0, plan: 0 };
  for (const { kind, count } of rows) {
    asked[kind] = count;
    asked.command -= count;
  }
  return asked;
}

async function firstDecisionAt({ query }: Database, now: number): Promise<number> {
  const [row] = await query<{ first: number | null }>("SELECT min(at) AS first FROM decisions");
  return row?.first ?? now;
}

async function countByDay({ query }: Database, since: number, now: number, timeZone?: string): Promise<Stats["days"]> {
  const days: Stats["days"] = [];
  let start = midnight(Math.max(since, midnight(now, 1 - CHART_DAYS, timeZone)), 0, timeZone);
  while (start <= now) {
    const end = midnight(start, 1, timeZone);
    const rows = await query<{ outcome: DecisionOutcome; count: number }>(
      `SELECT value AS outcome, (SELECT count(*) FROM decisions WHERE outcome = value AND at >= ? AND at < ?) AS count
       FROM json_each(?)`,
      start,
      end,
      JSON.stringify(OUTCOMES),
    );
    days.push({ day: localDay(start, timeZone), counts: countsOf(rows) });
    start = end;
  }
  return days;
}

function countsOf(rows: { outcome: DecisionOutcome; count: number }[]): Counts {
  const counts = Object.fromEntries([...OUTCOMES, "total"].map((key) => [key, 0])) as Counts;
  for (const { outcome, count } of rows) {
    counts[outcome] += count;
    counts.total += count;
  }
  return counts;
}

function groups<Row>(rows: Row[], keyOf: (row: Row) => string): [Row, ...Row[]][] {
  const byKey = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) byKey.set(keyOf(row), [row, ...(byKey.get(keyOf(row)) ?? [])]);
  return [...byKey.values()];
}
