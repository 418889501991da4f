import { readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { expect, test } from "vitest";
import { migrate } from "../../../src/store/migrations.ts";
import { EventStore } from "../../../src/store/record/event-store.ts";
import { connect } from "../../../src/store/sqlite.ts";
import { sandbox } from "../../support/fixtures.ts";
import { built } from "../../support/sandbox.ts";
import { collect, openLog } from "./open-log.ts";
import { decision, step } from "./samples.ts";

test("an event comes back as it went in, whatever its text holds", async () => {
  const event = decision({ command: "echo '\0\ud800 😀\"\\'); DROP TABLE events; --", steps: [step()] });
  const { log, home } = await openLog([event]);
  expect(await log.get(event.id)).toEqual({ ...event, machine: "laptop" });
  expect(await log.get("missing")).toBeUndefined();
  expect(statSync(home.database).mode & 0o777).toBe(0o600);
});

test("an id that is already on record changes nothing", async () => {
  const event = decision();
  const { log } = await openLog([event, event]);
  await log.append({ ...event, command: "other" });
  expect(await log.getEventsByType("decision")).toEqual([{ ...event, machine: "laptop" }]);
  await expect(log.database.query("UPDATE events SET body = '{}'")).rejects.toThrow("append-only");
});

test("a batch with one bad event records none, and the error names the field", async () => {
  const { log } = await openLog();
  await expect(log.appendAll([decision(), decision({ outcome: "maybe" })])).rejects.toThrow(/outcome/);
  await expect(log.append({})).rejects.toThrow(/type/);
  expect(await collect(log.replay())).toEqual([]);
});

test("a library user's own events are stamped and read back by type", async () => {
  const { log } = await openLog([decision()]);
  for (const number of [1, 2, 3]) await log.append({ type: "deploy", number, steps: ["a"] });
  const stamp = { id: expect.any(String), at: expect.any(Number), machine: hostname(), type: "deploy", steps: ["a"] };
  expect(await log.getEventsByType("deploy", { limit: 2 })).toEqual([2, 3].map((number) => ({ ...stamp, number })));
  expect(await collect(log.replay("deploy"))).toHaveLength(3);
});

test("a library user's own `machine` field is kept, but a decision cannot name its machine", async () => {
  const { log } = await openLog([{ type: "deploy", machine: "web-1" }, decision({ machine: "web-1" })]);
  expect((await collect(log.replay())).map(({ machine }) => machine)).toEqual(["web-1", "laptop"]);
});

test("with no machine given, an event of any type keeps its own, and only a missing one is filled in", async () => {
  const { log } = await openLog();
  await log.appendAll([decision({ machine: "web-1" }), { type: "deploy", machine: "web-2" }, decision()]);
  const rows = await log.database.query("SELECT machine FROM events ORDER BY seq");
  expect(rows.map(({ machine }) => machine)).toEqual(["web-1", "web-2", hostname()]);
});

test("replay gives every event in the order of recording, across pages of many or of large events", async () => {
  const large = { type: "upload", content: "x".repeat(1_000_000) };
  const events = Array.from({ length: 1200 }, (_, index) => decision({ at: 5000 - index, ...(index < 9 && large) }));
  const { log } = await openLog(events);
  expect((await collect(log.replay())).map(({ id }) => id)).toEqual(events.map(({ id }) => id));
});

test("processes that create the log at once all get their event in", async () => {
  const box = sandbox();
  const script = `const { EventStore } = await import(${JSON.stringify(built("event-store.js"))});
    const log = await EventStore.open(process.argv[1]); await log.append({ type: "hello" }); await log.close();`;
  const start = () => box.start(process.execPath, ["--input-type=module", "-e", script, box.home.database]).finished;
  for (const run of await Promise.all(Array.from({ length: 6 }, start))) expect(run.stderr).toBe("");
  const { log } = await openLog([], box);
  expect(await log.getEventsByType("hello")).toHaveLength(6);
});

test("a database from a newer version is refused and left as it is", async () => {
  const { log, home } = await openLog([decision()]);
  await log.database.query("PRAGMA user_version = 99");
  await log.close();
  const before = readFileSync(home.database);
  await expect(EventStore.open(home.database)).rejects.toThrow(/newer tapgate.*Upgrade/);
  expect(readFileSync(home.database).equals(before)).toBe(true);
});

test.each([
  ["from its first byte", 0],
  ["past its schema", 16 * 4096],
])("a database that is damaged %s is reported and left as it is", async (_, offset) => {
  const { log, home } = await openLog(Array.from({ length: 300 }, () => decision()));
  await log.close();
  const damaged = readFileSync(home.database).fill("x", offset);
  writeFileSync(home.database, damaged);
  const read = async () => {
    const reopened = await EventStore.open(home.database);
    await reopened.getEventsByType("decision").finally(() => reopened.close());
  };
  await expect(read()).rejects.toThrow(/damaged and was left as it is/);
  expect(readFileSync(home.database).equals(damaged)).toBe(true);
});

test("a locked database is named as such, and works again once it is free", async () => {
  const { log, home } = await openLog();
  await log.database.query("PRAGMA busy_timeout = 50");
  const other = await connect(home.database);
  await other.query("BEGIN EXCLUSIVE");
  await expect(log.append(decision())).rejects.toThrow(/locked.*other program/);
  await other.close();
  await log.append(decision());
  expect(await log.getEventsByType("decision")).toHaveLength(1);
});

test("migrations run from the file's version on, and one that fails leaves no trace", async () => {
  const { query, close } = await connect(sandbox().home.database);
  const first = ["CREATE TABLE a (x)", "INSERT INTO a VALUES (1)"];
  await migrate(query, "db", [first]);
  await expect(migrate(query, "db", [first, ["INSERT INTO a VALUES (9)", "NONSENSE"]])).rejects.toThrow("NONSENSE");
  await migrate(query, "db", [first, ["INSERT INTO a VALUES (2)"]]);
  expect(await query("SELECT x FROM a")).toEqual([{ x: 1 }, { x: 2 }]);
  expect(await query("PRAGMA user_version")).toEqual([{ user_version: 2 }]);
  await close();
});
