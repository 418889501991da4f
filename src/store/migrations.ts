import { UserError } from "../base/errors.ts";

/** Entry N takes a database from format version N to N + 1. A released entry never changes. */
const MIGRATIONS: string[][] = [
  [
    // A decision's steps lie beside its body because they are pruned sooner.
    `CREATE TABLE events (
       seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, type TEXT NOT NULL,
       machine TEXT NOT NULL, body TEXT NOT NULL, steps TEXT)`,
    "CREATE INDEX events_by_type ON events (type, at)",
    "CREATE INDEX events_with_steps ON events (at) WHERE steps IS NOT NULL",
    "CREATE INDEX steps_by_request ON events (json_extract(body, '$.request')) WHERE type = 'step'",
    `CREATE INDEX events_by_call ON events (json_extract(body, '$.session'), json_extract(body, '$.call'), at)
       WHERE type IN ('decision', 'result')`,
    `CREATE TRIGGER append_only BEFORE UPDATE OF seq, id, at, type, machine, body ON events
       BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END`,

    // These two tables only index the decisions. Their rows are narrow, so that counting a million is quick.
    `CREATE TABLE decisions (
       seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, machine TEXT NOT NULL, agent TEXT NOT NULL, project TEXT NOT NULL,
       outcome TEXT NOT NULL, risk TEXT NOT NULL, pattern TEXT, asked_for TEXT, waited_ms INTEGER)`,
    "CREATE INDEX decisions_by_time ON decisions (at)",
    "CREATE INDEX decisions_by_outcome ON decisions (outcome, at, waited_ms)",
    "CREATE INDEX decisions_by_source ON decisions (machine, agent, outcome, at)",
    "CREATE INDEX decisions_by_ask ON decisions (asked_for, at, outcome) WHERE asked_for IS NOT NULL",
    `CREATE TABLE subjects (
       value TEXT NOT NULL, kind TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (value, kind, seq)) WITHOUT ROWID`,
    `CREATE TRIGGER index_decision AFTER INSERT ON events WHEN new.type = 'decision' BEGIN
       INSERT INTO decisions VALUES (
         new.seq, new.at, new.machine, json_extract(new.body, '$.agent'), json_extract(new.body, '$.project'),
         json_extract(new.body, '$.outcome'), json_extract(new.body, '$.risk'), json_extract(new.body, '$.pattern'),
         CASE WHEN json_extract(new.body, '$.outcome') NOT IN ('allowed', 'blocked')
           THEN substr(coalesce(json_extract(new.body, '$.pattern'), json_extract(new.body, '$.command')), 1, 200) END,
         json_extract(new.body, '$.waitedMs'));
       INSERT INTO subjects SELECT DISTINCT json_extract(value, '$.value'), json_extract(value, '$.kind'), new.seq
         FROM json_each(new.body, '$.subjects');
     END`,
    `CREATE TRIGGER unindex_decision AFTER DELETE ON events WHEN old.type = 'decision' BEGIN
       DELETE FROM decisions WHERE seq = old.seq;
       DELETE FROM subjects WHERE seq = old.seq AND (value, kind) IN (
         SELECT json_extract(value, '$.value'), json_extract(value, '$.kind') FROM json_each(old.body, '$.subjects'));
     END`,
  ],
  [
    // Each decision's text in lower case and in order of time, so that a search reads nothing else.
    `CREATE TABLE texts (
       at INTEGER NOT NULL, seq INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (at, seq)) WITHOUT ROWID`,
    `INSERT INTO texts SELECT at, seq, ${searchText("body")} FROM events WHERE type = 'decision' ORDER BY at, seq`,

    // Null for a shell command, and where nobody was asked.
    "ALTER TABLE decisions ADD COLUMN asked_kind TEXT",
    "CREATE INDEX decisions_by_kind ON decisions (asked_kind, at) WHERE asked_kind IS NOT NULL",

    // Doctor's probes stay on record, but are indexed under an outcome that no figure counts.
    `UPDATE decisions SET outcome = 'probe' WHERE outcome IN ('allowed', 'blocked') AND seq IN (
       SELECT seq FROM events WHERE type IN ('decision', 'result') AND json_extract(body, '$.session') = 'tapgate-doctor')`,

    "DROP TRIGGER index_decision",
    `CREATE TRIGGER index_decision AFTER INSERT ON events WHEN new.type = 'decision' BEGIN
       INSERT INTO decisions
         SELECT new.seq, new.at, new.machine, json_extract(new.body, '$.agent'), json_extract(new.body, '$.project'),
           iif(NOT asked AND json_extract(new.body, '$.session') = 'tapgate-doctor', 'probe', outcome),
           json_extract(new.body, '$.risk'), pattern,
           iif(asked, substr(coalesce(pattern, json_extract(new.body, iif(kind IS NULL, '$.command', '$.tool'))), 1, 200), NULL),
           json_extract(new.body, '$.waitedMs'), iif(asked, kind, NULL)
         FROM (SELECT json_extract(new.body, '$.outcome') AS outcome, json_extract(new.body, '$.kind') AS kind,
           json_extract(new.body, '$.pattern') AS pattern,
           json_extract(new.body, '$.outcome') NOT IN ('allowed', 'blocked') AS asked);
       INSERT INTO subjects SELECT DISTINCT json_extract(value, '$.value'), json_extract(value, '$.kind'), new.seq
         FROM json_each(new.body, '$.subjects');
       INSERT INTO texts VALUES (new.at, new.seq, ${searchText("new.body")});
     END`,
    `CREATE TRIGGER unindex_text AFTER DELETE ON events WHEN old.type = 'decision' BEGIN
       DELETE FROM texts WHERE at = old.at AND seq = old.seq;
     END`,
  ],
  [
    // The timings of the latest hook processes: those of some ten thousand tool calls.
    "CREATE TABLE timings (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, machine TEXT NOT NULL, runs TEXT NOT NULL)",
    `CREATE TRIGGER bound_timings AFTER INSERT ON timings BEGIN
       DELETE FROM timings WHERE seq <= new.seq - 20000;
     END`,

    // Nobody was asked about a call that was left to the agent.
    `CREATE TRIGGER index_left AFTER INSERT ON decisions WHEN new.outcome = 'left' BEGIN
       UPDATE decisions SET asked_for = NULL, asked_kind = NULL WHERE seq = new.seq;
     END`,
    // Where the agent then prompted or refused, the figures count that ending alone. Either may be recorded first.
    `CREATE TRIGGER count_left_once AFTER INSERT ON decisions BEGIN
       UPDATE decisions SET outcome = 'followed' WHERE +outcome = 'left' AND seq = (
         SELECT seq FROM events INDEXED BY events_by_call WHERE type IN ('decision', 'result') AND +type = 'decision'
           AND json_extract(body, '$.session') = (SELECT json_extract(body, '$.session') FROM events WHERE seq = new.seq)
           AND json_extract(body, '$.call') = (SELECT json_extract(body, '$.call') FROM events WHERE seq = new.seq)
         ORDER BY at DESC LIMIT 1 OFFSET 1);
     END`,
  ],
];

/** SQLite ends a JSON string at a NUL, so each becomes ␀. Escaped backslashes go first, as one may precede "u0000". */
function searchText(body: string): string {
  const withoutNul = String.raw`replace(replace(${body}, '\\', '\u005c'), '\u0000', '\u2400')`;
  return `lower(json_extract(${withoutNul}, '$.command'))`;
}

export const FORMAT_VERSION = MIGRATIONS.length;

type Query = <Row>(statement: string) => Promise<Row[]>;

/**
 * Brings a database to the present format, all at once or not at all, and says whether it had to.
 * One of a newer format is left untouched.
 */
export async function migrate(query: Query, path: string, migrations = MIGRATIONS): Promise<boolean> {
  async function readVersion(): Promise<number> {
    const [row] = await query<{ user_version: number }>("PRAGMA user_version");
    const version = row?.user_version ?? 0;
    if (version <= migrations.length) return version;
    throw new UserError(
      `${path} was written by a newer tapgate (format ${version}; this one reads ${migrations.length}). Upgrade tapgate.`,
    );
  }

  if ((await readVersion()) === migrations.length) return false;
  await query("BEGIN IMMEDIATE");
  try {
    // Another process may have migrated it while we waited for the lock.
    for (const statement of migrations.slice(await readVersion()).flat()) await query(statement);
    await query(`PRAGMA user_version = ${migrations.length}`);
    await query("COMMIT");
    return true;
  } catch (error) {
    // SQLite has rolled back by itself after some errors, and then this one fails too.
    await query("ROLLBACK").catch(() => {});
    throw error;
  }
}
