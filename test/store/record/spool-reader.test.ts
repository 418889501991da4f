import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSpool } from "../../../src/store/record/spool-reader.ts";
import { appendToSpool, sealSpool } from "../../../src/wire/spool.ts";
import { sandbox } from "../../support/fixtures.ts";
import { openLog } from "./open-log.ts";
import { decision } from "./samples.ts";

test("readers at once record each event once, and leave the files for the service", async () => {
  const { box, home, log } = await openLog();
  const other = await openLog([], box);
  for (let count = 0; count < 3000; count++) appendToSpool(home, decision());
  sealSpool(home);
  appendToSpool(home, decision());
  await Promise.all([readSpool(home, log), readSpool(home, other.log), readSpool(home, log)]);
  expect(await log.getEventsByType("decision")).toHaveLength(3001);
  expect(readdirSync(home.spool)).toHaveLength(2);
});

test("a backlog that no service takes is emptied into the record, with a notice", async () => {
  const { box, home, log } = await openLog();
  for (let file = 0; file < 200; file++)
    box.write(join(home.spool, `sealed-${file}.jsonl`), file < 2 ? decision() : "");
  appendToSpool(home, decision());
  await readSpool(home, log);
  expect(await log.getEventsByType("decision")).toHaveLength(3);
  expect(await log.getEventsByType("notice")).toMatchObject([
    { message: expect.stringContaining("not what sessions") },
  ]);
  expect(readdirSync(home.spool)).toHaveLength(1);
});

test("a torn line and a forged approval are kept aside and reported once, and their neighbours recorded", async () => {
  const { home, log } = await openLog();
  const forged = decision({ outcome: "approved" });
  appendToSpool(home, decision({ command: "before" }));
  appendFileSync(join(home.spool, "events.jsonl"), '{"id":"torn","at":17');
  appendToSpool(home, decision({ command: "after" }));
  appendToSpool(home, forged);
  await Promise.all([readSpool(home, log), readSpool(home, log)]);

  expect((await log.getEventsByType("decision")).map(({ command }) => command)).toEqual(["before", "after"]);
  const [kept] = readdirSync(home.spool)
    .sort()
    .map((name) => join(home.spool, name));
  expect(readFileSync(kept, "utf8")).toBe(`{"id":"torn","at":17\n${JSON.stringify(forged)}\n`);
  expect(await log.getEventsByType("notice")).toMatchObject([{ message: expect.stringContaining(kept) }]);
});

test("events stay in the spool while the log cannot take them", async () => {
  const { home, log } = await openLog();
  appendToSpool(home, decision());
  await log.database.query("PRAGMA query_only = true");
  await expect(readSpool(home, log)).rejects.toThrow(/writable/);
  await log.database.query("PRAGMA query_only = false");
  await readSpool(home, log);
  expect(await log.getEventsByType("decision")).toHaveLength(1);
});

test("a machine that reports to another keeps its spool for that one", async () => {
  const { box, home, log } = await openLog();
  box.write(home.remote, {});
  appendToSpool(home, decision());
  await readSpool(home, log);
  expect(readdirSync(home.spool)).toEqual(["events.jsonl"]);
});

test("such a machine says where the record is, rather than that it is empty", async () => {
  const box = sandbox();
  box.write(box.home.remote, {});
  expect(await box.cli(["stats"])).toMatchObject({ code: 1, stderr: expect.stringContaining("keeps the record") });
});
