import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { type Context, Hono } from "hono";
import type { Inbox } from "../../service/approvals/answer.ts";
import { undoButtons } from "../../service/approvals/card.ts";
import { exportArchive } from "../../service/archive/export.ts";
import type { RecordSources } from "../../service/commands/record.ts";
import { parsePeriod, parseTimeZone } from "../../store/record/periods.ts";
import { type RateLimitHistory, readRateLimits } from "../../store/record/queries/rate-limits.ts";
import { findRuns, parseRunFilter } from "../../store/record/queries/runs.ts";
import { readAgents, readStats } from "../../store/record/queries/stats.ts";
import { readTrail } from "../../store/record/queries/trail.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";
import { endedCard } from "./pending.ts";

const MAX_PAGE = 200;

export interface ApiSources extends RecordSources {
  inbox: Inbox;
  status: () => ServiceStatus;
}

export type RateLimits = RateLimitHistory & ServiceStatus["telegram"];

/** The routes that read the record. They check nobody: mount them behind sign-in. */
export function recordRoutes({ home, currentLog, grants, inbox, status }: ApiSources): Hono {
  const periodOf = (c: Context) => parsePeriod(c.req.query("period"));
  const zoneOf = (c: Context) => parseTimeZone(c.req.query("timeZone"));
  return new Hono()
    .get("/process/runs", async (c) => {
      const given = Object.entries(c.req.query()).filter(([, value]) => value !== "");
      const filter = parseRunFilter(Object.fromEntries(given));
      return c.json(await findRuns(await currentLog(), { ...filter, limit: Math.min(filter.limit, MAX_PAGE) }));
    })
    .get("/process/trail/:id", async (c) => {
      const trail = await readTrail(await currentLog(), c.req.param("id"));
      if (!trail) return c.json({ error: "No decision has that id." }, 404);
      const card = endedCard(inbox, await inbox.find(trail.id));
      return c.json({ ...trail, buttons: card?.buttons.flat() ?? undoButtons(trail.checkpoint, trail.outcome) });
    })
    .get("/process/agents", async (c) => c.json(await readAgents(await currentLog(), periodOf(c), zoneOf(c))))
    .get("/process/stats", async (c) => c.json(await readStats(await currentLog(), periodOf(c), Date.now(), zoneOf(c))))
    .get("/health", (c) => c.json(status()))
    .get("/health/rate-limits", async (c) =>
      c.json({ ...status().telegram, ...(await readRateLimits(await currentLog())) } satisfies RateLimits),
    )
    .post("/health/export", async (c) => {
      const { path, bytes } = await exportArchive(home, await currentLog(), grants());
      return c.body(Readable.toWeb(createReadStream(path)) as ReadableStream, 200, {
        "Content-Type": "application/gzip",
        "Content-Length": String(bytes),
        "Content-Disposition": `attachment; filename="${basename(path)}"`,
      });
    });
}
