import type { Agent, Env } from "../../agents/agent.ts";
import type { Clock } from "../../base/clock.ts";
import type { Home } from "../../base/config/home.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import type { Recorder } from "./record.ts";

/** All that the gate knows of the process that it runs in. */
export interface Surroundings {
  home: Home;
  agent: Pick<Agent, "readTool" | "inspectSession" | "readPrompt" | "showsDialog" | "switchesOff"> &
    Partial<Pick<Agent, "weighsCommand" | "autoMode" | "reply" | "reportsCallsLate">>;
  env: Env;
  clock: Clock;
  recorder: Recorder;
  /** For all that is stored or sent. It knows the secrets of this event's project. */
  mask: Mask;
  /** Milliseconds until the caller stops listening. */
  timeLeft(): number;
  /** Called once a wait begins. Its signal says that the agent has gone away. */
  watchAgent(): Promise<AbortSignal>;
  /** In the warm judge, which never waits. It throws, and the cold hook begins again: so call it before acting. */
  handOver?(): never;
}
