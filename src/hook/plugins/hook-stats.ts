import { renameSync, statSync } from "node:fs";
import * as z from "zod/mini";
import { type Home, PRIVATE_FILE } from "../../base/config/home.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import { appendToRegularFile } from "../../base/regular-file.ts";
import type { HookRun } from "./executor.ts";

/** Two files of this size hold the latest runs: those of some ten thousand tool calls. */
const FILE_CAP_BYTES = 2 * 1024 * 1024;

export interface HookTotals {
  name: string;
  source: string;
  event: string;
  executions: number;
  failures: number;
  /** Milliseconds, like `averageTime` and `longestTime`. */
  totalExecutionTime: number;
  averageTime: number;
  longestTime: number;
}

const olderFile = (home: Home) => `${home.hookRuns}.1`;

export function recordHookRuns(home: Home, runs: HookRun[]): void {
  if (runs.length === 0) return;
  const rows = runs.map((run) => [
    run.name,
    run.source,
    run.event,
    +run.durationMs.toFixed(2),
    run.error !== undefined,
  ]);
  try {
    appendToRegularFile(home.hookRuns, `\n${JSON.stringify(rows)}`, PRIVATE_FILE);
    if (statSync(home.hookRuns).size > FILE_CAP_BYTES) renameSync(home.hookRuns, olderFile(home));
  } catch {
    // Timings are never worth a failed call.
  }
}

/** The busiest first. */
export function readHookStats(home: Home): HookTotals[] {
  const rows = z.array(z.tuple([z.string(), z.string(), z.string(), z.number(), z.boolean()]));
  // A crash may have torn a line.
  const rowsIn = (line: string) => attempt(() => rows.parse(JSON.parse(line))) ?? [];
  const lines = [olderFile(home), home.hookRuns].flatMap((file) => readTextFile(file)?.split("\n") ?? []);

  const byHook = new Map<string, HookTotals>();
  for (const [name, source, event, durationMs, failed] of lines.flatMap(rowsIn)) {
    const key = JSON.stringify([name, source, event]);
    const zeros = { executions: 0, failures: 0, totalExecutionTime: 0, averageTime: 0, longestTime: 0 };
    const totals = byHook.get(key) ?? { name, source, event, ...zeros };
    totals.executions++;
    totals.failures += Number(failed);
    totals.totalExecutionTime += durationMs;
    totals.averageTime = totals.totalExecutionTime / totals.executions;
    totals.longestTime = Math.max(totals.longestTime, durationMs);
    byHook.set(key, totals);
  }
  return [...byHook.values()].sort((a, b) => b.totalExecutionTime - a.totalExecutionTime);
}
