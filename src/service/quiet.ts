import * as z from "zod/mini";
import { UserError } from "../base/errors.ts";
import type { Store } from "../store/collection.ts";
import { localTime, parseTimeZone } from "../store/record/periods.ts";
import { StoredMap } from "../store/stored-map.ts";

const KEY = "quiet";
const SPAN = /^(\d{1,3}(?:\.\d+)?) ?(h|m|min)$/i;
const HOURS = /^([\d:]+) ?[-–] ?([\d:]+)(?: +(\S+))?$/;
export const HOW_TO_QUIET = 'Send "quiet 8h" or "quiet 90m" for once, "quiet 22-07" for every day, or "quiet off".';

/** `from` and `to` are times of day such as `07:00`, which compare as text. */
const dailySchema = z.object({ from: z.string(), to: z.string(), timeZone: z.string() });
const quietSchema = z.partial(z.object({ until: z.number(), daily: dailySchema }));
type Setting = z.output<typeof quietSchema>;

const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** When messages come without a sound: until some moment, in daily hours, or both. It outlasts a restart. */
export class Quiet {
  private constructor(private readonly stored: StoredMap<Setting>) {}

  static async open(store: Store): Promise<Quiet> {
    return new Quiet(await StoredMap.open(store, KEY, quietSchema));
  }

  holds(now = Date.now()): boolean {
    const { until = 0, daily } = this.stored.get(KEY) ?? {};
    if (now < until) return true;
    if (!daily) return false;
    const { from, to, timeZone } = daily;
    const time = localTime(now, timeZone).slice(11, 16);
    return from < to ? from <= time && time < to : from <= time || time < to;
  }

  /** Takes the owner's words: `8h`, `22-07`, `22:30-7 Europe/Berlin` or `off`. */
  async set(words: string, now = Date.now()): Promise<void> {
    const change = words.toLowerCase() === "off" ? undefined : parseQuiet(words, now);
    await this.stored.update(KEY, (before) => change && { ...before, ...change });
  }

  /** Undefined where nothing is set. */
  describe(now = Date.now()): string | undefined {
    const { until = 0, daily } = this.stored.get(KEY) ?? {};
    const timeZone = daily?.timeZone ?? ownZone();
    const times = [
      ...(now < until ? [`until ${localTime(until, timeZone).slice(0, 16)}`] : []),
      ...(daily ? [`every day from ${daily.from} to ${daily.to}`] : []),
    ];
    return times.length > 0 ? `Quiet ${times.join(", and ")} (${timeZone} time).` : undefined;
  }
}

function parseQuiet(words: string, now: number): Setting {
  const [, count, unit = ""] = SPAN.exec(words) ?? [];
  if (count) return { until: now + Number(count) * (unit.toLowerCase() === "h" ? 3600_000 : 60_000) };
  const [, start = "", end = "", zone] = HOURS.exec(words) ?? [];
  const [from, to] = [timeOfDay(start), timeOfDay(end)];
  if (from === to) throw new UserError(`Those hours begin when they end. ${HOW_TO_QUIET}`);
  return { daily: { from, to, timeZone: parseTimeZone(zone) ?? ownZone() } };
}

function timeOfDay(text: string): string {
  const [, hour, minute = "00"] = /^([01]?\d|2[0-4])(?::([0-5]\d))?$/.exec(text) ?? [];
  if (!hour) throw new UserError(HOW_TO_QUIET);
  return `${String(Number(hour) % 24).padStart(2, "0")}:${minute}`;
}
