import { expect, onTestFinished, test, vi } from "vitest";
import { duration } from "../../../src/base/figures.ts";
import { readAgents, readStats } from "../../../src/store/record/queries/stats.ts";
import { statsText } from "../../../src/store/record/text/stats.ts";
import { appendToSpool } from "../../../src/wire/spool.ts";
import { sandbox } from "../../support/fixtures.ts";
import { openLog } from "./open-log.ts";
import { daysAgo, decision } from "./samples.ts";

const march = (day, hour = 12) => new Date(2026, 2, day, hour).getTime();

test("a week's stats read well on a phone", async () => {
  const push = { pattern: "git push *", command: "git push origin main" };
  const { log } = await openLog([
    decision({ at: march(3), outcome: "approved", waitedMs: 9e6 }),
    ...Array.from({ length: 12 }, () => decision({ at: march(9) })),
    decision({ at: march(9), outcome: "approved", waitedMs: 4000, ...push }),
    decision({ at: march(9), outcome: "approved", waitedMs: 20_000, ...push }),
    decision({ at: march(10), outcome: "denied", waitedMs: 96_000, ...push }),
    decision({
      at: march(10),
      outcome: "expired",
      waitedMs: 3_600_000,
      command: "curl \u202Eevil\nsecond line, a long one",
    }),
  ]);
  await log.append(decision({ at: march(4, 0), outcome: "blocked" }), "server");
  expect(statsText(await readStats(log, "7d", march(10, 18)))).toMatchInlineSnapshot(`
    "Last 7 days: 17 decisions

    Auto-approved               12
    Blocked                      1
    Approved                     2
    Denied                       1
    Expired                      1

    Handled without you        76%
    Median answer             20 s
    p95 answer          1 min 36 s
    Agents waited        1 h 2 min

    By day (█ asked, ░ did not)
    03-04 ░                      1
    03-05                        0
    03-06                        0
    03-07                        0
    03-08                        0
    03-09 ██░░░░░░░░░░░░        14
    03-10 ██                     2

    Asks most
    git push *                   3
    curl \\u{202E}evil\\nsecond l… 1

    Machines
    laptop                      16
    server                       1"
  `);
});

test("the median and p95 are those of the answered requests", async () => {
  const answers = Array.from({ length: 100 }, (_, index) => decision({ outcome: "approved", waitedMs: 100 - index }));
  const { log } = await openLog([...answers, decision({ outcome: "expired", waitedMs: 1000 })]);
  expect(await readStats(log, "today")).toMatchObject({ answerMs: { median: 50, p95: 95 }, waitedMs: 6050 });
});

test("days are local, also where the clocks change", async () => {
  vi.stubEnv("TZ", "America/New_York");
  onTestFinished(() => void vi.unstubAllEnvs());
  const times = ["2026-03-08T04:59Z", "2026-03-08T05:00Z", "2026-03-09T03:59Z", "2026-03-09T04:00Z"];
  const { log } = await openLog(times.map((time) => decision({ at: Date.parse(time) })));
  const { days } = await readStats(log, "all", Date.parse("2026-03-09T20:00Z"));
  expect(days.map(({ day, counts }) => `${day} ${counts.total}`)).toEqual([
    "2026-03-07 1",
    "2026-03-08 2",
    "2026-03-09 1",
  ]);
});

test.each([
  ["America/New_York", "2026-03-08T05:00Z", "2026-03-09T04:00Z"],
  ["America/Santiago", "2026-09-06T04:00Z", "2026-09-07T03:00Z"],
  ["America/Santiago", "2026-04-04T03:00Z", "2026-04-05T04:00Z"],
  ["Pacific/Kiritimati", "2026-03-07T10:00Z", "2026-03-08T10:00Z"],
])("a day in %s lasts from %s to %s", async (timeZone, from, to) => {
  const [start, end] = [Date.parse(from), Date.parse(to)];
  const { log } = await openLog([start - 1, start, end - 1, end].map((at) => decision({ at })));
  const { days } = await readStats(log, "all", end, timeZone);
  expect(days.map(({ counts }) => counts.total)).toEqual([1, 2, 1]);
});

test("`stats` counts what the hook spooled while no service ran, and only once", async () => {
  const box = sandbox();
  expect((await box.cli(["stats"])).stdout).toBe("Last 7 days: no decisions.\n");
  appendToSpool(box.home, decision());
  appendToSpool(box.home, decision({ outcome: "blocked", at: daysAgo(40) }));
  const counts = async (period) => JSON.parse((await box.cli(["stats", period, "--json"])).stdout).counts;
  expect(await counts("30d")).toMatchObject({ allowed: 1, total: 1 });
  expect(await counts("ALL")).toMatchObject({ allowed: 1, blocked: 1, total: 2 });
  expect(await box.cli(["stats", "year"])).toMatchObject({ code: 1, stderr: expect.stringContaining("today, 7d") });
});

test.each([
  [0.4, "0 ms"],
  [999.6, "1 s"],
  [2540, "2.5 s"],
  [59_600, "1 min"],
  [185_000, "3 min 5 s"],
  [7_199_000, "2 h"],
])("%d ms reads as %s", (ms, text) => expect(duration(ms)).toBe(text));

test("each agent on each machine is counted apart, within the period", async () => {
  const { log } = await openLog([decision({ agent: "gemini", at: daysAgo(9) }), decision({ at: daysAgo(9) })]);
  const sources = ["laptop claude", "laptop claude", "laptop codex", "server codex", "server droid"];
  for (const [index, source] of sources.entries()) {
    const [machine, agent] = source.split(" ");
    await log.append(
      decision({ agent, at: daysAgo(1) + index * 60_000, outcome: index ? "allowed" : "denied" }),
      machine,
    );
  }
  const agents = (await readAgents(log, "7d")).map(
    ({ machine, agent, counts }) => `${machine} ${agent} ${counts.total}`,
  );
  expect(agents).toEqual(["server droid 1", "server codex 1", "laptop codex 1", "laptop claude 2"]);
});

test("a wait that a clock made negative is left out of the times", async () => {
  const { log } = await openLog([-3600_000, -5, 2000].map((waitedMs) => decision({ outcome: "approved", waitedMs })));
  expect(await readStats(log, "all")).toMatchObject({ answerMs: { median: 2000, p95: 2000 }, waitedMs: 2000 });
  expect(duration(-5)).toBe("0 ms");
});

test("doctor's probes count in no figure", async () => {
  const { box } = await openLog();
  await box.cli(["install"]);
  expect((await box.cli(["doctor"])).stdout).toContain("allows and blocks as it should");
  expect((await box.cli(["stats"])).stdout).toBe("Last 7 days: no decisions.\n");
  expect((await box.cli(["hooks", "stats"])).stdout).not.toContain("policy");
});
