import * as z from "zod/mini";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { readJsonFile } from "../../base/config/json-file.ts";
import { attempt } from "../../base/errors.ts";
import type { EventStore } from "./event-store.ts";
import { DAY_MS } from "./periods.ts";
import { lastEventAt } from "./prune.ts";

/** How long the service must run, with the clock never behind one of its readings, to believe that reading. */
const TRIAL_MS = 7 * DAY_MS;

const stateSchema = z.object({
  confirmed: z.number(),
  /** A reading of the clock, and how long the service has run since. */
  onTrial: z.optional(z.object({ reading: z.number(), ranMs: z.number() })),
});
type State = z.output<typeof stateSchema>;

/**
 * The time to use when deleting by age. A clock that was wrongly set ahead looks just like a long sleep, so this
 * time advances only while the service runs, and follows a jump of the clock only once that has held for `TRIAL_MS`.
 */
export class ConfirmedTime {
  #lastTick: number;

  private constructor(
    private readonly home: Home,
    private state: State,
    private readonly monotonic: () => number,
  ) {
    this.#lastTick = monotonic();
  }

  /** The first time, it starts from the newest event. Open it before the spool brings events by today's clock. */
  static async open(home: Home, log: EventStore, monotonic = () => performance.now()): Promise<ConfirmedTime> {
    const stored = readState(home);
    if (stored) return new ConfirmedTime(home, stored, monotonic);
    const confirmed = Math.min((await lastEventAt(log)) ?? Infinity, Date.now());
    const first = new ConfirmedTime(home, { confirmed }, monotonic);
    first.save();
    return first;
  }

  /** Never later than `now`. */
  read(now = Date.now()): number {
    const ranMs = this.monotonic() - this.#lastTick;
    this.#lastTick += ranMs;
    this.state = advanced(this.state, ranMs, now);
    return Math.min(this.state.confirmed, now);
  }

  save(): void {
    writePrivateFile(this.home.confirmedTime, JSON.stringify(this.state));
  }
}

function advanced({ confirmed, onTrial }: State, ranMs: number, now: number): State {
  const upTo = (time: number) => Math.max(confirmed, Math.min(time, now));
  const newTrial = { reading: now, ranMs: 0 };
  if (!onTrial || now < onTrial.reading) return { confirmed: upTo(confirmed + ranMs), onTrial: newTrial };
  const trial = { reading: onTrial.reading, ranMs: onTrial.ranMs + ranMs };
  if (trial.ranMs < TRIAL_MS) return { confirmed: upTo(confirmed + ranMs), onTrial: trial };
  return { confirmed: upTo(trial.reading + trial.ranMs), onTrial: newTrial };
}

/** A file that is missing or damaged is made anew. */
function readState(home: Home): State | undefined {
  return attempt(() => readJsonFile(home.confirmedTime, stateSchema));
}
