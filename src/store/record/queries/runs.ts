import { en } from "zod/locales";
import * as z from "zod/mini";
import { UserError } from "../../../base/errors.ts";
import { OUTCOMES } from "../../../wire/events.ts";
import type { EventStore } from "../event-store.ts";
import { midnight } from "../periods.ts";
import { type EventRow, eventOf, type Recorded } from "../rows.ts";

const text = z.optional(z.string());
const day = z.optional(z.iso.date("expected a day such as 2026-03-01"));
const moment = z.optional(z.pipe(z.coerce.number(), z.int()));

const CASED_BEYOND_ASCII = /(?!\p{ASCII})\p{Changes_When_Casemapped}/u;

/** Worded as the index of calls is, so that no other session's events are read. */
const IN_SESSION = `timeline.seq IN (
  SELECT seq FROM events WHERE type IN ('decision', 'result') AND json_extract(body, '$.session') = ?)`;

const runFilter = z.object({
  agent: text,
  machine: text,
  project: text,
  session: text,
  outcome: z.optional(z.enum(OUTCOMES)),
  /** Part of the command, or of what another kind of request was about, in any case. */
  text,
  /** A host, package, remote or branch. */
  subject: text,
  date: day,
  since: day,
  until: day,
  /** For a day in another time zone: its first millisecond since the epoch, and the first of the next. */
  from: moment,
  to: moment,
  /** The id of the last run of the page before. */
  before: text,
  limit: z._default(z.pipe(z.coerce.number(), z.int().check(z.positive())), 20),
});

type RunFilter = z.output<typeof runFilter>;
export type Run = Omit<Recorded<"decision">, "steps">;

export interface RunPage {
  /** Latest first. */
  runs: Run[];
  /** Pass it as `before` for the next page. Null on the last. */
  next: string | null;
}

/** Reads a filter from a command line's options or a URL's query. */
export function parseRunFilter(input: unknown): RunFilter {
  const result = runFilter.safeParse(input, { error: (issue) => en().localeError(issue) });
  if (result.success) return result.data;
  throw new UserError(result.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`).join(" "));
}

export async function findRuns(log: EventStore, filter: RunFilter): Promise<RunPage> {
  const { since = filter.date, until = filter.date, limit } = filter;
  const text = filter.text?.trim().replaceAll("\0", "␀") || undefined;
  const conditions = Object.entries({
    "decisions.agent = ?": filter.agent,
    "decisions.machine = ?": filter.machine,
    "decisions.project = ?": filter.project,
    "decisions.outcome = ?": filter.outcome,
    [IN_SESSION]: filter.session,
    ...(text ? searchFor(text) : {}),
    "timeline.seq IN (SELECT seq FROM subjects WHERE value = ?)": filter.subject?.trim() || undefined,
    "? <= timeline.at": filter.from,
    "? > timeline.at": filter.to,
    "timeline.at >= ?": since && midnight(Date.parse(`${since}T12:00`)),
    "timeline.at < ?": until && midnight(Date.parse(`${until}T12:00`), 1),
    "(timeline.at, timeline.seq) < (SELECT at, seq FROM events WHERE id = ?)": filter.before,
  }).filter(([, value]) => value !== undefined);

  // Either is in order of time, and so is read only until the page is full.
  const timeline = text ? "texts AS timeline" : "decisions AS timeline INDEXED BY decisions_by_time";
  const rows = await log.database.aside(({ query }) =>
    query<EventRow>(
      `SELECT events.* FROM ${timeline} CROSS JOIN decisions USING (seq) CROSS JOIN events USING (seq)
       WHERE ${["true", ...conditions.map(([condition]) => condition)].join(" AND ")}
       ORDER BY timeline.at DESC, timeline.seq DESC LIMIT ?`,
      ...conditions.map(([, value]) => value),
      limit + 1,
    ),
  );
  const runs = rows.slice(0, limit).map((row) => {
    const { steps: _, ...run } = eventOf<"decision">(row);
    return run;
  });
  return { runs, next: (rows.length > limit && runs.at(-1)?.id) || null };
}

/**
 * SQLite lowers only ASCII, so any other letter is matched by a GLOB of its cases. That is slow, and so only the texts
 * that hold the longest run without such a letter, and the first such letter, come to it.
 */
function searchFor(text: string): Record<string, string> {
  const plain = text.split(CASED_BEYOND_ASCII).reduce((longest, run) => (run.length > longest.length ? run : longest));
  const [letter] = CASED_BEYOND_ASCII.exec(text) ?? [];
  if (!letter) return { "instr(timeline.text, lower(?))": plain };
  // Letters need no quoting in SQL.
  const hasLetter = casesOf(letter).map((each) => `instr(timeline.text, '${each}')`);
  const pattern = [...text].map((each) =>
    CASED_BEYOND_ASCII.test(each) ? `[${casesOf(each).join("")}]` : each.replace(/[*?[]/, "[$&]"),
  );
  return {
    [`instr(timeline.text, lower(?)) AND (${hasLetter.join(" OR ")})`]: plain,
    "timeline.text GLOB lower(?)": `*${pattern.join("")}*`,
  };
}

/** A sigma has a second lower case, which it takes at the end of a word. */
function casesOf(letter: string): string[] {
  const upper = letter.toUpperCase();
  const cases = [letter, letter.toLowerCase(), upper, upper.toLowerCase(), `a${upper}`.toLowerCase().slice(1)];
  return [...new Set(cases)].filter((each) => [...each].length === 1);
}
