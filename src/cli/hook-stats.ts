import { existsSync } from "node:fs";
import type { Home } from "../base/config/home.ts";
import { identityOf } from "../base/config/identity.ts";
import { hookTotalsOf } from "../store/record/hook-stats.ts";
import { withLog } from "../store/record/spool-reader.ts";
import { serviceClient } from "../wire/client.ts";
import type { HookTotals } from "../wire/protocol.ts";
import { deliverSpool } from "../wire/spool-delivery.ts";

const DELIVERY_MS = 5000;

/** This machine's timings, from wherever its spool goes. */
export async function readHookStats(home: Home): Promise<HookTotals[]> {
  if (!existsSync(home.remote)) return withLog(home, (log) => hookTotalsOf(log, identityOf(home).name));
  const client = serviceClient(home);
  await deliverSpool(home, client, AbortSignal.timeout(DELIVERY_MS));
  return client.hookStats();
}
