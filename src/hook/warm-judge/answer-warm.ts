import type { HookOutput } from "../../agents/agent.ts";
import { systemClock as clock } from "../../base/clock.ts";
import type { Home } from "../../base/config/home.ts";
import type { SpoolEntry } from "../../wire/protocol.ts";
import { answerCall, readHookCall } from "../answer.ts";
import { readFlags } from "../flags.ts";
import { Recorder } from "../gate/record.ts";
import { parsePayload } from "../stdin.ts";
import { needsColdHook } from "./address.ts";
import { HandOver } from "./hand-over.ts";
import type { RelayedCall } from "./messages.ts";

/** A larger call would keep its neighbours waiting. */
const MAX_PAYLOAD_BYTES = 256 * 1024;
/** After 20 s the relay has the cold hook block the call, and record that. */
const RECORD_WITHIN_MS = 15_000;
/** Bash passes a variable with any other name on, but cannot list it. */
const SHELL_VARIABLE = /^[A-Za-z_]\w*$/;

/** The answer that the cold hook would give. Throws, with nothing done, where the call is left to that. */
export async function answerWarm(relayed: RelayedCall, greetedAt: number): Promise<HookOutput> {
  if (relayed.payload.length > MAX_PAYLOAD_BYTES) handOver();
  takeOnSurroundings(relayed);
  const call = readHookCall(readFlags(relayed.args), parsePayload(relayed.payload));
  if (!["before-tool", "after-tool"].includes(call.event.type) || needsColdHook(call.home)) handOver();

  const recorder = new TimelyRecorder(call.home, greetedAt + RECORD_WITHIN_MS);
  return answerCall(call, { recorder, handOver, watchAgent: handOver });
}

function handOver(): never {
  throw new HandOver();
}

/** Calls take turns, so all code may read the folder and environment from `process`, as it does in the cold hook. */
function takeOnSurroundings({ cwd, variables }: RelayedCall): void {
  process.chdir(cwd);
  const env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2)));
  for (const name of Object.keys(process.env)) {
    if (!Object.hasOwn(env, name) && SHELL_VARIABLE.test(name)) delete process.env[name];
  }
  Object.assign(process.env, env);
}

/** A judge that was suspended must not record a verdict that the agent never got. */
class TimelyRecorder extends Recorder {
  constructor(
    home: Home,
    private readonly deadline: number,
  ) {
    super(home);
  }

  override async record(entry: SpoolEntry): Promise<void> {
    if (clock.elapsed() > this.deadline) handOver();
    await super.record(entry);
  }
}
