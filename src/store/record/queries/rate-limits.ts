import type { EventStore } from "../event-store.ts";
import { DAY_MS } from "../periods.ts";

export interface RateLimitHistory {
  /** Messages sent or edited, which are what Telegram limits. */
  messagesLastMinute: number;
  callsLastDay: number;
  failedLastDay: number;
  limitedLastDay: number;
  /** The latest 429s, latest first. `retryAfter` is in seconds. */
  limits: { at: number; method: string; retryAfter: number | null }[];
}

export async function readRateLimits(log: EventStore, now = Date.now()): Promise<RateLimitHistory> {
  const calls = `WITH calls AS (
    SELECT at, body ->> 'method' AS method, body ->> 'status' AS status, body ->> 'retryAfter' AS retryAfter
    FROM events WHERE type = 'telegram-call' AND at >= ${now - DAY_MS})`;
  const [counts] = await log.database.query<Omit<RateLimitHistory, "limits">>(
    `${calls} SELECT count(*) AS callsLastDay, count(*) FILTER (WHERE status = 429) AS limitedLastDay,
       count(*) FILTER (WHERE status NOT IN (200, 429)) AS failedLastDay,
       count(*) FILTER (WHERE at >= ? AND (method LIKE 'send%' OR method LIKE 'edit%')) AS messagesLastMinute
     FROM calls`,
    now - 60_000,
  );
  const limits = await log.database.query<RateLimitHistory["limits"][number]>(
    `${calls} SELECT at, method, retryAfter FROM calls WHERE status = 429 ORDER BY at DESC LIMIT 20`,
  );
  return { messagesLastMinute: 0, callsLastDay: 0, failedLastDay: 0, limitedLastDay: 0, ...counts, limits };
}
