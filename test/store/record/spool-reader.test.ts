import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drainSpool } from "../../../src/store/record/spool-reader.ts";
import { appendToSpool, sealSpool } from "../../../src/wire/spool.ts";
import { sandbox } from "../../support/fixtures.ts";
import { openLog } from "./open-log.ts";
import { decision } from "./samples.ts";

test("readers that drain at once record each event once, an interrupted drain's included", async () => {
  const { box, home, log } = await openLog();
  const other = await openLog([], box);
  for (let count = 0; count < 3000; count++) appendToSpool(home, decision());
  sealSpool(home);
  appendToSpool(home, decision());
  await Promise.all([drainSpool(home, log), drainSpool(home, other.log), drainSpool(home, log)]);
  expect(await log.getEventsByType("decision")).toHaveLength(3001);
  expect(readdirSync(home.spool)).toEqual([]);
});

test("a torn line and a forged approval are kept aside and reported once, and their neighbours recorded", async () => {
  const { home, log } = await openLog();
  const forged = decision({ outcome: "approved" });
  appendToSpool(home, decision({ command: "before" }));
  appendFileSync(join(home.spool, "events.jsonl"), '{"id":"torn","at":17');
  appendToSpool(home, decision({ command: "after" }));
  appendToSpool(home, forged);
  await Promise.all([drainSpool(home, log), drainSpool(home, log)]);

  expect((await log.getEventsByType("decision")).map(({ command }) => command)).toEqual(["before", "after"]);
  const [kept] = readdirSync(home.spool).map((name) => join(home.spool, name));
  expect(readFileSync(kept, "utf8")).toBe(`{"id":"torn","at":17\n${JSON.stringify(forged)}\n`);
  expect(await log.getEventsByType("notice")).toMatchObject([{ message: expect.stringContaining(kept) }]);
});

test("events stay in the spool while the log cannot take them", async () => {
  const { home, log } = await openLog();
  appendToSpool(home, decision());
  await log.database.query("PRAGMA query_only = true");
  await expect(drainSpool(home, log)).rejects.toThrow(/writable/);
  await log.database.query("PRAGMA query_only = false");
  await drainSpool(home, log);
  expect(await log.getEventsByType("decision")).toHaveLength(1);
});

test("a machine that reports to another keeps its spool for that one", async () => {
  const { box, home, log } = await openLog();
  box.write(home.remote, {});
  appendToSpool(home, decision());
  await drainSpool(home, log);
  expect(readdirSync(home.spool)).toEqual(["events.jsonl"]);
});

test("such a machine says where the record is, rather than that it is empty", async () => {
  const box = sandbox();
  box.write(box.home.remote, {});
  expect(await box.cli(["stats"])).toMatchObject({ code: 1, stderr: expect.stringContaining("keeps the record") });
});
