import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import { Refusal, type ServiceClient } from "./client.ts";
import type { AskReply, AskRequest } from "./request.ts";

/** A service that was never there is given a moment, in case it is just restarting. */
const FIRST_CONTACT_MS = 1500;
const REJOIN_MS = 5 * 60_000;
/** An agent's own prompt that cannot show until the hook ends is not held back for long. */
const HELD_REJOIN_MS = 15_000;
/** The service judges a tap that races the deadline; its word gets this long to arrive. */
const DEADLINE_SLACK_MS = 1000;
const RETRY_MS = 200;
const TICK_MS = 100;

export interface WaitResult extends AskReply {
  state: Exclude<AskReply["state"], "pending">;
  /** False where the hook had to end the wait itself, so that the service may have no record of it. */
  fromService: boolean;
}

/** Waits for a request's end, rejoining it over any number of broken connections. Only the service can say yes. */
export async function waitForAnswer(
  client: ServiceClient,
  request: AskRequest,
  agentGone: AbortSignal,
  clock: Clock,
): Promise<WaitResult> {
  const deadline = clock.elapsed() + request.waitMs;
  const stop = new AbortController();
  // Counted in ticks, which leave a sleep out on every system, so that the service gets its chance on waking.
  let patienceMs = FIRST_CONTACT_MS;
  // The deadline is polled, because on Linux timers stand still while the machine sleeps.
  const watch = setInterval(() => {
    patienceMs -= TICK_MS;
    if (agentGone.aborted || clock.elapsed() > deadline + DEADLINE_SLACK_MS) stop.abort();
  }, TICK_MS);
  let accepted = false;
  let cause = "The tapgate service closed the connection.";

  try {
    while (!stop.signal.aborted) {
      try {
        const waitMs = Math.max(1, Math.round(deadline - clock.elapsed()));
        for await (const { state, confirm, ...reply } of client.ask({ ...request, waitMs }, stop.signal)) {
          // Where this fails, rejoining tells how the request really ended.
          if (confirm) await client.confirm(request.id, stop.signal);
          if (state !== "pending") return { ...reply, state, fromService: true };
          accepted = true;
          patienceMs = request.relayed && !request.dialog ? HELD_REJOIN_MS : REJOIN_MS;
        }
      } catch (error) {
        cause = messageOf(error);
        if (error instanceof Refusal) break;
      }
      if (stop.signal.aborted || patienceMs <= 0) break;
      await sleep(RETRY_MS);
    }
  } finally {
    clearInterval(watch);
  }

  if (agentGone.aborted) {
    const why = agentGone.reason === "answered-at-desk" ? "answered-at-desk" : "agent-gone";
    await client.cancel(request.id, why, AbortSignal.timeout(1000)).catch(() => {});
    return { state: "cancelled", fromService: false };
  }
  if (accepted && stop.signal.aborted) return { state: "expired", fromService: false };
  return { state: "unreachable", note: cause, fromService: false };
}
