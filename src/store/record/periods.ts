import { UserError } from "../../base/errors.ts";

export const DAY_MS = 24 * 3600 * 1000;

export const PERIODS = ["today", "7d", "30d", "all"] as const;
export type Period = (typeof PERIODS)[number];

export function parsePeriod(text = ""): Period {
  const wanted = text.trim().toLowerCase() || "7d";
  const period = PERIODS.find((each) => each === wanted);
  if (!period) throw new UserError(`The period must be one of ${PERIODS.join(", ")}.`);
  return period;
}

/** Periods are whole local days, the last of which is today. */
export function startOfPeriod(period: Period, now: number): number {
  return period === "all" ? 0 : midnight(now, { today: 0, "7d": -6, "30d": -29 }[period]);
}

/** The local midnight that begins the day of `time`, or of a day that many later. */
export function midnight(time: number, daysLater = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

/** `2026-03-01 14:05:09`, in local time. */
export function localTime(time: number): string {
  return new Date(time).toLocaleString("sv-SE");
}

/** `2026-03-01`, in local time. */
export function localDay(time: number): string {
  return new Date(time).toLocaleDateString("sv-SE");
}
