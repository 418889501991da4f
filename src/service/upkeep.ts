import { setTimeout as sleep } from "node:timers/promises";
import { prune } from "../audit/prune.ts";
import { drainSpool } from "../audit/spool-reader.ts";
import type { Core } from "./core.ts";

const DRAIN_MS = 2000;
const PRUNE_MS = 3600_000;

/** Keeps the spool empty, and forgets what has grown too old. */
export function startUpkeep({ home, log, config, records, grants, report }: Core): void {
  async function repeat(pauseMs: number, chore: () => Promise<void>): Promise<never> {
    for (;;) {
      await chore().catch(report);
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
  void repeat(DRAIN_MS, () => drainSpool(home, log));
  void repeat(PRUNE_MS, async () => {
    await records.prune();
    await grants.prune();
    await prune(log, config);
  });
}
