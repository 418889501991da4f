// A joined machine's link to the service: session events go up, and stops and messages come down.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { checkConfig } from "../../base/config/blocking-problem.ts";
import type { Home } from "../../base/config/home.ts";
import { Refusal, serviceClient } from "../client.ts";
import type { CourierOrders, CourierReport } from "../sessions.ts";
import { activityOf } from "./activity.ts";
import { deliverMessage } from "./deliver.ts";
import { goOffDuty, stayOnDuty } from "./duty.ts";
import { liveSessions } from "./notes.ts";
import { drainSessionEvents } from "./outbox.ts";
import { applyStops, readStops } from "./stops.ts";

const TICK_MS = 250;
const RETRY_MS = 2000;
const CALL_MS = 15_000;

/** Resolves once no session is live here, the machine has left the service, or another courier has taken over. */
export async function runCourier(home: Home): Promise<void> {
  const sendEvents = eventSender(home);
  await Promise.race([holdDuty(home, sendEvents), takeOrders(home, sendEvents)]);
}

async function holdDuty(home: Home, sendEvents: () => Promise<void>): Promise<void> {
  while (existsSync(home.remote) && stayOnDuty(home)) {
    void sendEvents();
    await sleep(TICK_MS);
  }
}

async function takeOrders(home: Home, sendEvents: () => Promise<void>): Promise<void> {
  let stops = await readStops(home).catch(() => ({ sessions: {} }));
  let deliveries: CourierReport["deliveries"] = [];
  for (;;) {
    const live = await liveSessions(home);
    // A session's last words must arrive before the news that it is gone.
    await sendEvents();
    try {
      const report = { live, activity: activityOf(home, live), stops, deliveries, problem: checkConfig(home).problem };
      const orders = await serviceClient(home).takeOrders(report, AbortSignal.timeout(CALL_MS));
      deliveries = await carryOut(home, orders);
      stops = orders.stops;
      await sleep(TICK_MS);
    } catch {
      await sleep(RETRY_MS);
    }
    if (live.length === 0 && (await mayLeave(home, sendEvents))) return;
  }
}

/** A hook that has just found this courier on duty relies on it, so the last look comes after going off duty. */
async function mayLeave(home: Home, sendEvents: () => Promise<void>): Promise<boolean> {
  await sendEvents();
  goOffDuty(home);
  return (await liveSessions(home)).length === 0;
}

async function carryOut(home: Home, { stops, messages }: CourierOrders): Promise<CourierReport["deliveries"]> {
  // First, since a message may lift a stop.
  applyStops(home, stops);
  return Promise.all(
    messages.map(async ({ id, session, text }) => ({
      id,
      delivery: await deliverMessage(home, session, text).catch(() => "unknown" as const),
    })),
  );
}

/** Sends what waits in the outbox. A call during a round joins that round, and one that fails leaves the rest for later. */
function eventSender(home: Home): () => Promise<void> {
  let round: Promise<void> | undefined;
  async function send() {
    await drainSessionEvents(home, (event) =>
      serviceClient(home)
        .reportSession(event, AbortSignal.timeout(CALL_MS))
        .catch((error: unknown) => {
          if (!(error instanceof Refusal)) throw error;
        }),
    ).catch(() => sleep(RETRY_MS));
    round = undefined;
  }
  return () => {
    round ??= send();
    return round;
  };
}
