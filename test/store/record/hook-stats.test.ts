import { expect, test } from "vitest";
import { hookTotalsOf, storeTimings } from "../../../src/store/record/hook-stats.ts";
import { openLog } from "./open-log.ts";

const timings = (id, ms = 2, failed = false) => ({
  type: "timings",
  id,
  runs: [["guard", "a", "PreCommand", ms, failed]],
});

test("adds up one machine's runs, each once", async () => {
  const { log } = await openLog();
  await storeTimings(log, [timings("a"), timings("b", 4.5, true), timings("a")], "laptop");
  await storeTimings(log, [timings("c")], "server");
  const figures = { executions: 2, failures: 1, totalExecutionTime: 6.5, averageTime: 3.25, longestTime: 4.5 };
  expect(await hookTotalsOf(log, "laptop")).toEqual([{ name: "guard", source: "a", event: "PreCommand", ...figures }]);
});

test("keeps a bounded amount", async () => {
  const { log } = await openLog();
  await storeTimings(
    log,
    Array.from({ length: 20_100 }, (_, index) => timings(`t${index}`)),
    "laptop",
  );
  expect(await hookTotalsOf(log, "laptop")).toMatchObject([{ executions: 20_000 }]);
});
