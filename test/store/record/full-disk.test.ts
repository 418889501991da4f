import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { appendToSpool } from "../../../src/wire/spool.ts";
import { sandbox } from "../../support/fixtures.ts";
import { built } from "../../support/sandbox.ts";
import { openLog } from "./open-log.ts";
import { daysAgo, decision } from "./samples.ts";

const many = () => Array.from({ length: 3000 }, () => decision());
const total = async (box) => JSON.parse((await box.cli(["stats", "--json"])).stdout).counts.total;

/** A limit on the size of files stands in for a disk that fills part of the way through. */
function withLittleRoom(box, args, blocks = 1000) {
  const script = `ulimit -f ${blocks} && exec "$@"`;
  return box.start("sh", ["-c", script, "sh", process.execPath, built("cli.js"), ...args]).finished;
}

const refusal = { code: 1, stderr: expect.stringMatching(/^tapgate: Cannot .*room.*\n$/) };

test("a log with no room says so, and takes the event once there is some", async () => {
  const { log } = await openLog([decision()]);
  const large = decision({ command: "x".repeat(100_000) });
  await log.database.query("PRAGMA max_page_count = 1");
  await expect(log.append(large)).rejects.toThrow(/full.*Make room/);
  await log.database.query("PRAGMA max_page_count = 10000");
  await log.append(large);
  expect(await log.getEventsByType("decision")).toHaveLength(2);
});

test("a spool that only partly fits is later recorded whole, and once", async () => {
  const box = sandbox();
  for (const event of many()) appendToSpool(box.home, event);
  expect(await withLittleRoom(box, ["stats"])).toMatchObject(refusal);
  expect(await total(box)).toBe(3000);
});

test.each([[["export"]], [["export", "csv"]]])("%s with no room leaves no half of a file", async (args) => {
  const { box, home, log } = await openLog(many());
  await log.close();
  expect(await withLittleRoom(box, args, 400)).toMatchObject(refusal);
  expect(readdirSync(home.exports)).toEqual([]);
});

test("a restore with no room leaves the home as it was", async () => {
  const archive = (await (await openLog(many())).box.cli(["export"])).stdout.trim();
  const { box, home, log } = await openLog([decision()]);
  await log.close();
  expect(await withLittleRoom(box, ["restore", archive, "--force"])).toMatchObject(refusal);
  expect([await total(box), readdirSync(home.dir)]).toEqual([1, ["service.lock", "tapgate.db"]]);
});

test("an export clears away what a killed one left, and nothing else", async () => {
  const { box, home } = await openLog();
  for (const [name, days] of Object.entries({ ".draft-killed": 2, ".draft-running": 0, mine: 2 })) {
    mkdirSync(join(home.exports, name), { recursive: true });
    utimesSync(join(home.exports, name), new Date(), new Date(daysAgo(days)));
  }
  await box.cli(["export"]);
  expect(readdirSync(home.exports)).toEqual([".draft-running", "mine", expect.stringContaining(".tar.gz")]);
});
