import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readHookStats, recordHookRuns } from "../../../src/hook/plugins/hook-stats.ts";
import { sandbox } from "../../support/fixtures.ts";

const run = { name: "guard", source: "plugin:a", event: "PreCommand", durationMs: 2 };

test("adds up runs across calls, past a torn line", () => {
  const { home, configure } = sandbox();
  configure({});
  recordHookRuns(home, [run]);
  appendFileSync(home.hookRuns, '\n[["gua');
  recordHookRuns(home, [{ ...run, durationMs: 4, error: "" }]);
  expect(readHookStats(home)).toMatchObject([{ executions: 2, failures: 1, averageTime: 3, longestTime: 4 }]);
});

test("keeps a bounded amount", () => {
  const { home, configure } = sandbox();
  configure({});
  for (let call = 0; call < 300; call++) recordHookRuns(home, Array(1000).fill(run));
  const bytes = readdirSync(home.dir).reduce((sum, name) => sum + statSync(join(home.dir, name)).size, 0);
  expect(bytes).toBeLessThan(4.2 * 2 ** 20);
  expect(readHookStats(home)[0].executions).toBeGreaterThan(40_000);
});

test("a home that cannot be written costs only the timings", () => {
  const { home } = sandbox();
  recordHookRuns(home, [run]);
  expect(readHookStats(home)).toEqual([]);
});
