import { existsSync } from "node:fs";
import type { HookAnswer, ToolEvent } from "../agents/agent.ts";
import { PROBE_SESSION } from "../wire/spool.ts";
import { decisionRecord, refusalBy } from "./gate/record.ts";
import type { Surroundings } from "./gate/surroundings.ts";

const REASON = "The owner stopped this session.";
const ADVICE =
  "Make no more tool calls, and end your turn. A typed prompt, or their reply or `resume`, lifts the stop.";

/** Denies any call of a session that the owner has stopped. It looks only at files in the home. */
export async function haltIfStopped(call: ToolEvent, surroundings: Surroundings): Promise<HookAnswer | undefined> {
  const { home, recorder } = surroundings;
  // The doctor runs nothing, and must see what the gate would say.
  if (call.session === PROBE_SESSION) return undefined;
  if (existsSync(home.remote)) await (await import("./session.ts")).keepInTouch(call, home);
  if (!existsSync(home.stops)) return undefined;

  if (!(await (await import("./session.ts")).isStopped(call, surroundings))) return undefined;
  await recorder.record(decisionRecord(call, refusalBy("stopped", REASON), [], surroundings));
  return { decision: "deny", reason: `tapgate: ${REASON} ${ADVICE}`, endsTurn: true };
}
