import { readFileSync, rmSync } from "node:fs";
import type { Home } from "../config/home.ts";
import type { ServiceClient } from "./client.ts";
import { sealSpool } from "./spool.ts";

/** Well within the megabyte that proxies take by default. */
const BATCH_BYTES = 256 * 1024;

/** Hands a joined machine's records to the service. Whatever does not get there stays for the next time. */
export async function deliverSpool(home: Home, client: ServiceClient, signal: AbortSignal): Promise<void> {
  try {
    // The first round may find only what an earlier attempt sealed.
    for (let round = 0; round < 2; round++) {
      for (const file of sealSpool(home)) {
        const lines = readFileSync(file);
        for (let start = 0, end = 0; start < lines.length; start = end) {
          end = lines.indexOf("\n", start + BATCH_BYTES) + 1 || lines.length;
          await client.deliver(lines.toString("utf8", start, end), signal);
        }
        rmSync(file, { force: true });
      }
    }
  } catch {}
}
