import { hostname } from "node:os";
import { en } from "zod/locales";
import * as z from "zod/mini";
import { UserError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { bounded } from "../../wire/event-size.ts";
import { type AuditEvent, auditEvent } from "../../wire/events.ts";
import { type Database, openDatabase } from "../database.ts";
import { type AnyEvent, type BaseEvent, type EventRow, eventOf, type Recorded, rowOf } from "./rows.ts";

export type { AuditEvent, BaseEvent, Recorded };

/** An approval takes a dozen turns of the event loop, and during an export each may wait for one page. */
const PAGE_ROWS = 125;
const PAGE_BYTES = 4 * 1024 * 1024;

const name = z.string().check(z.minLength(1));
const customEvent = z.looseObject({ type: name, id: name, at: z.number() });
const ownEvent = z.pipe(auditEvent, z.transform(bounded<AuditEvent>));
const ownTypes = auditEvent._zod.propValues?.type;

/** The append-only log. Several processes may have it open at once. */
export class EventStore {
  /** @internal For tapgate's own queries. */
  readonly database: Database;
  readonly #machine: string;

  private constructor(database: Database, machine: string) {
    this.database = database;
    this.#machine = machine;
  }

  /** Creates the file, or brings an older one up to date. `machine` is filled in where an event names none. */
  static async open(databasePath: string, { machine = hostname() } = {}): Promise<EventStore> {
    return new EventStore(await openDatabase(databasePath), machine);
  }

  /** Resolves once the event is on disk. An id that is already on record is ignored; a missing one is made up. */
  append<Event extends BaseEvent>(event: Event, machine?: string): Promise<void> {
    return this.appendAll([event], machine);
  }

  /** Records all of the events or none. `machine` says where they come from, whatever tapgate's own types claim. */
  async appendAll<Event extends BaseEvent>(events: readonly Event[], machine?: string): Promise<void> {
    if (events.length === 0) return;
    const rows = events.map((event) => rowOf(checked(event), machine ?? machineOf(event) ?? this.#machine));
    await this.database.query(
      `INSERT INTO events (id, at, type, body, steps, machine)
       SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5 FROM json_each(?) WHERE true
       ON CONFLICT (id) DO NOTHING`,
      JSON.stringify(rows),
    );
  }

  async get(id: string): Promise<Recorded | undefined> {
    const [row] = await this.database.query<EventRow>("SELECT * FROM events WHERE id = ?", id);
    return row && eventOf(row);
  }

  /** Oldest first. With `limit`, only the latest so many. */
  async getEventsByType<Type extends string>(
    type: Type,
    { since = Number.MIN_SAFE_INTEGER, limit = -1 }: { since?: number; limit?: number } = {},
  ): Promise<Recorded<Type>[]> {
    const statement = "SELECT * FROM events WHERE type = ? AND at >= ? ORDER BY at DESC, seq DESC LIMIT ?";
    const rows = await this.database.query<EventRow>(statement, type, since, limit);
    return rows.reverse().map(eventOf<Type>);
  }

  /** Every event, or those of one type, in the order they were recorded. Only a few are in memory at a time. */
  async *replay<Type extends string = string>(type?: Type): AsyncGenerator<Recorded<Type>> {
    for (let after = 0; ; ) {
      // The plus keeps SQLite off the index of types, with which it would sort them all for each page.
      const rows = await this.database.query<EventRow>(
        `SELECT events.* FROM (
           SELECT seq, sum(size) OVER (ORDER BY seq) - size AS before FROM (
             SELECT seq, octet_length(body) AS size FROM events
             WHERE seq > ?1 AND (?2 IS NULL OR +type = ?2) ORDER BY seq LIMIT ${PAGE_ROWS})
         ) JOIN events USING (seq) WHERE before < ${PAGE_BYTES} ORDER BY seq`,
        after,
        type,
      );
      if (rows.length === 0) return;
      for (const row of rows) {
        after = row.seq;
        yield eventOf<Type>(row);
      }
    }
  }

  /** Waits for the appends that were begun. */
  close(): Promise<void> {
    return this.database.close();
  }
}

function machineOf(event: BaseEvent): string | undefined {
  return "machine" in event && typeof event.machine === "string" ? event.machine : undefined;
}

function checked(event: BaseEvent): AnyEvent {
  const stamped = { ...event, id: event.id ?? newId(), at: event.at ?? Date.now() };
  const schema = ownTypes?.has(event.type) ? ownEvent : customEvent;
  const result = schema.safeParse(stamped, { error: (issue) => en().localeError(issue) });
  if (result.success) return result.data;
  throw new UserError(`Cannot record this "${event.type}" event:\n${z.prettifyError(result.error)}`);
}
