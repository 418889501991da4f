// The hook as a process of its own: one payload in, one answer out.
// Agents run the command when a hook fails, so every failure is an answer too.
import { writeFileSync } from "node:fs";
import type { HookOutput } from "../agents/agent.ts";
import { callerOf, findAgent } from "../agents/agents.ts";
import { locateHome } from "../base/config/home.ts";
import { UserError } from "../base/errors.ts";
import { LONGEST_TIMER_MS } from "../base/time-limit.ts";
import { watchAgent } from "./agent-watch.ts";
import { answerCall, readHookCall } from "./answer.ts";
import { type FaultContext, replyToFault } from "./fault.ts";
import { readFlags } from "./flags.ts";
import { Recorder } from "./gate/record.ts";
import { readPayload } from "./stdin.ts";
import { startJudge } from "./warm-judge/address.ts";

/** How far past its wait the hook may run, whatever hangs, before it blocks the call. */
const OVERRUN_MS = 3000;

export function runColdHook(args: string[]): void {
  const known: FaultContext = {};
  const fail = (error: unknown) => finish(replyToFault(error, known));
  process.on("uncaughtException", fail);
  answer(args, known).then(finish, fail);
}

/** It notes what it learns in `known`, since a fault is answered as its agent and event require. */
async function answer(args: string[], known: FaultContext): Promise<HookOutput> {
  const flags = readFlags(args);
  known.agent = findAgent(flags.host);
  known.home = locateHome(flags.home);
  if (flags["judge-failed"]) throw new UserError("The warm judge stopped in the middle of this call. Try it again.");
  known.payload = await readPayload();
  known.agent = callerOf(known.agent, known.payload);
  const call = readHookCall(flags, known.payload);
  const { home, event, waitMs } = call;
  known.event = event;

  // In two steps, so that a machine that slept through the wait still gives it time to end.
  setTimeout(() => setTimeout(overrun, OVERRUN_MS), Math.min(waitMs, LONGEST_TIMER_MS));
  // A headless agent ends its background hooks as it exits, and the last call's result is still to be recorded.
  if (event.type === "after-tool") process.on("SIGTERM", () => {});
  // The judge is only a shortcut, so no answer depends on its start.
  if (flags["start-judge"]) await startJudge(home, Number(flags["start-judge"]), event).catch(() => {});
  return answerCall(call, { recorder: new Recorder(home), watchAgent: async () => watchAgent() });
}

function overrun(): never {
  throw new Error("The hook ran out of time. Check for a plugin that hangs.");
}

function finish({ stdout, stderr, exitCode }: HookOutput): void {
  try {
    writeFileSync(1, stdout);
    writeFileSync(2, stderr);
  } catch {
    process.exit(2);
  }
  process.exit(exitCode);
}
