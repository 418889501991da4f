import { attempt, UserError } from "../../base/errors.ts";

export const DAY_MS = 24 * 3600 * 1000;

export const PERIODS = ["today", "7d", "30d", "all"] as const;
export type Period = (typeof PERIODS)[number];

export function parsePeriod(text = ""): Period {
  const wanted = text.trim().toLowerCase() || "7d";
  const period = PERIODS.find((each) => each === wanted);
  if (!period) throw new UserError(`The period must be one of ${PERIODS.join(", ")}.`);
  return period;
}

export function parseTimeZone(name?: string): string | undefined {
  if (!name || attempt(() => localDay(0, name))) return name || undefined;
  throw new UserError("The time zone must be a name such as Europe/Berlin.");
}

/** Periods are whole days, the last of which is today. Without a `timeZone`, days and times are this machine's. */
export function startOfPeriod(period: Period, now: number, timeZone?: string): number {
  return period === "all" ? 0 : midnight(now, { today: 0, "7d": -6, "30d": -29 }[period], timeZone);
}

/** The midnight that begins the day of `time`, or of a day that many later. */
export function midnight(time: number, daysLater = 0, timeZone?: string): number {
  if (timeZone) return midnightIn(timeZone, Date.parse(localDay(time, timeZone)) + daysLater * DAY_MS);
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

/** `day` is the same date's midnight in UTC. The clocks may change around it, so the offset on each side is tried. */
function midnightIn(timeZone: string, day: number): number {
  const clockAt = (time: number) => Date.parse(`${localTime(time, timeZone)}Z`);
  const starts = [day - DAY_MS, day + DAY_MS].map((near) => day - (clockAt(near) - near));
  return Math.min(...starts.filter((start) => clockAt(start) >= day));
}

/** Such as `2026-03-01 14:05:09`. */
export function localTime(time: number, timeZone?: string): string {
  return new Date(time).toLocaleString("sv-SE", timeZone ? { timeZone } : undefined);
}

/** Such as `2026-03-01`. */
export function localDay(time: number, timeZone?: string): string {
  return localTime(time, timeZone).slice(0, 10);
}
