import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { readJsonFile } from "../../src/base/config/json-file.ts";
import { withDatabase } from "../../src/store/database.ts";
import { openLog } from "../store/record/open-log.ts";
import { daysAgo, decision } from "../store/record/samples.ts";
import { sandbox } from "../support/fixtures.ts";
import { pretending } from "../support/pretend.ts";
import { unpackHome } from "../support/release.ts";
import { until } from "../support/sandbox.ts";
import { bashPayload, startHook, startService } from "../support/service.ts";

/** Starts the service, and stops it once it has pruned. */
async function pruneOnce(box, env = {}) {
  const trial = () => JSON.stringify(readJsonFile(box.home.confirmedTime, z.any())?.onTrial);
  const before = trial();
  const service = await startService(box, env);
  await until("the service to prune", () => trial() !== before);
  expect((await service.status()).problems).toEqual([]);
  expect((await service.stop()).stderr).not.toContain("Warning");
}

/** Makes a file in the home that, like the folders on the way to it, last changed so many days ago. */
function leave(box, name, days) {
  const path = join(box.home.dir, name);
  box.write(path, "");
  const time = new Date(daysAgo(days));
  for (let each = path; each !== box.home.dir; each = dirname(each)) utimesSync(each, time, time);
  return path;
}

const column = async (box, statement) =>
  (await withDatabase(box.home.database, ({ query }) => query(statement))).flatMap(Object.values);

test("starts with the clock a year ahead erase no event, request, late approval, grant or file", async () => {
  const box = sandbox();
  unpackHome(box);
  const files = ["exports/tapgate-2026-03-01-140509.csv", "sessions/a/dialogs/b.json"].map((name) =>
    leave(box, name, 0),
  );
  const stored = async () => [
    ...(await column(box, "SELECT id || (steps IS NULL) FROM events")),
    // The pending request does expire, which is no loss.
    ...(await column(box, "SELECT key FROM keyv WHERE key NOT LIKE '%open-requests%'")),
  ];
  const before = await stored();
  const env = pretending({ hostname: "laptop", now: daysAgo(-365) });
  await startHook(box, bashPayload(box, "ls"), [], { env }).answer;
  await pruneOnce(box, env);
  await pruneOnce(box, env);
  expect(await stored()).toEqual(expect.arrayContaining(before));
  expect(files.filter(existsSync)).toEqual(files);
});

test("once the time is confirmed, closed requests, late approvals and session grants go", async () => {
  const box = sandbox();
  unpackHome(box);
  const now = daysAgo(-365);
  box.write(box.home.confirmedTime, { confirmed: now });
  await pruneOnce(box, pretending({ hostname: "laptop", now }));
  const keys = await column(box, "SELECT key FROM keyv");
  const count = (collection) => keys.filter((key) => key.startsWith(`tapgate-${collection}:`)).length;
  expect([count("late-approvals"), count("grants")]).toEqual([0, 1]);
  // At most the request that was pending, and has only just ended.
  expect(count("closed-requests")).toBeLessThan(2);
});

test("old drafts, notes and damaged lines go, and exports and what is recent stay", async () => {
  const box = sandbox();
  const place = (ages) => Object.entries(ages).map(([name, days]) => leave(box, name, days));
  const going = place({
    "exports/.draft-a/tapgate.db": 2,
    ".restoring-a/tapgate.db": 0,
    "sessions/killed/dialogs/a.json": 9,
    "spool/damaged-a.txt": 91,
    "config.json.123.tmp": 2,
  });
  const staying = place({
    "exports/tapgate-2026-03-01-140509.tar.gz": 91,
    "exports/tapgate-2026-03-01-140509-2.csv": 400,
    "exports/before-the-move.tar.gz": 400,
    "replaced-2026-03-01-140509-a/tapgate.db": 400,
    "sessions/long/dialogs/new.json": 0,
    "sessions/long/metadata/old.json": 30,
    "spool/damaged-b.txt": 89,
  });
  await pruneOnce(box);
  expect([...going, ...staying].filter(existsSync)).toEqual(staying);
  expect(readdirSync(box.home.sessions)).toEqual(["long"]);
});

test("a joined machine, which has no service, drops abandoned notes when a session ends", async () => {
  const box = sandbox();
  box.write(box.home.remote, { url: "http://127.0.0.1:1", token: "t" });
  leave(box, "sessions/killed/dialogs/a.json", 9);
  leave(box, "sessions/running/dialogs/a.json", 1);
  await startHook(box, { hook_event_name: "SessionEnd", session_id: "s", cwd: box.project }).answer;
  await until("the courier to clear up", () => !existsSync(join(box.home.sessions, "killed")));
  expect(readdirSync(box.home.sessions)).toContain("running");
});

test.each([
  ["a new database", () => {}],
  ["the release's database", unpackHome],
])("%s shrinks when old events go", async (_, prepare) => {
  const box = sandbox();
  prepare(box);
  const old = Array.from({ length: 100 }, () => decision({ at: daysAgo(91), command: "x".repeat(50_000) }));
  await (await openLog([...old, decision()], box)).log.close();
  const full = statSync(box.home.database).size;
  await pruneOnce(box);
  expect(statSync(box.home.database).size).toBeLessThan(full / 10);
});
