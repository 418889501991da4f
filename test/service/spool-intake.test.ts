import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { SpoolIntake } from "../../src/service/spool-intake.ts";
import { appendToSpool } from "../../src/wire/spool.ts";
import { openLog } from "../store/record/open-log.ts";
import { decision, origin } from "../store/record/samples.ts";

const started = (id) => ({ type: "session", id, ...origin, at: 1, event: "started" });

async function open() {
  const { home, log } = await openLog();
  const heard = [];
  const intake = new SpoolIntake(home, "laptop", log, async ({ id }, machine) => void heard.push(`${machine}/${id}`));
  return { home, log, heard, intake };
}

test("every session event that waited is heard, in order, and none goes on record", async () => {
  const { home, log, heard, intake } = await open();
  const ids = Array.from({ length: 1000 }, (_, index) => `e${index}`);
  for (const id of ids) appendToSpool(home, started(id));
  await intake.empty();
  expect(heard).toEqual(ids.map((id) => `laptop/${id}`));
  expect([readdirSync(home.spool), await log.database.query("SELECT * FROM events")]).toEqual([[], []]);
});

test("a database that takes nothing holds up no news, and loses no record", async () => {
  const { home, log, heard, intake } = await open();
  await log.database.query("PRAGMA query_only = true");
  for (const id of ["a", "b"]) {
    appendToSpool(home, decision());
    appendToSpool(home, started(id));
    await expect(intake.empty()).rejects.toThrow(/writable/);
  }
  expect(heard).toEqual(["laptop/a", "laptop/b"]);
  await log.database.query("PRAGMA query_only = false");
  await intake.empty();
  expect([heard.length, (await log.getEventsByType("decision")).length]).toEqual([2, 2]);
});

test("a delivery that is repeated is heard once", async () => {
  const { heard, intake } = await open();
  const lines = ["a", "b"].map((id) => JSON.stringify(started(id)));
  await Promise.all([intake.deliver(lines, "server"), intake.deliver(lines, "server")]);
  expect(heard).toEqual(["server/a", "server/b"]);
});
