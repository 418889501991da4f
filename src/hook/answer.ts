// From a payload to what the hook prints. The cold hook and the warm judge both go this way.
import type { HookOutput } from "../agents/agent.ts";
import { callerOf, findAgent, refuseForeignShell } from "../agents/agents.ts";
import { cursor } from "../agents/cursor.ts";
import { systemClock as clock } from "../base/clock.ts";
import { locateHome } from "../base/config/home.ts";
import { UserError } from "../base/errors.ts";
import type { Flags } from "./flags.ts";
import type { Surroundings } from "./gate/surroundings.ts";
import { route } from "./route.ts";

/** Hand-written entries often give a hook 120 s. */
const DEFAULT_MAX_WAIT_SECONDS = 100;
const AGENT_MARGIN_SECONDS = 8;

/** Throws a UserError that names the fault in the flags or the payload. */
export function readHookCall(flags: Flags, payload: unknown) {
  if (flags.fault) throw new UserError(`The hook's flags are wrong (${flags.fault}). Run \`tapgate install\` again.`);
  const agent = callerOf(findAgent(flags.host), payload);
  const usualWait = Math.min(DEFAULT_MAX_WAIT_SECONDS, agent.defaultTimeoutSeconds - AGENT_MARGIN_SECONDS);
  const waitMs = Number(flags["max-wait"] ?? usualWait) * 1000;
  if (!(waitMs > 0)) throw new UserError("--max-wait takes a number of seconds. Run `tapgate install` again.");

  const event = agent.readEvent(payload, { env: process.env, cwd: process.cwd() });
  refuseForeignShell(event);
  return { home: locateHome(flags.home), installedFor: flags.host, agent, payload, event, waitMs };
}

export async function answerCall(
  { home, installedFor, agent, payload, event, waitMs }: ReturnType<typeof readHookCall>,
  given: Pick<Surroundings, "recorder" | "watchAgent" | "handOver">,
): Promise<HookOutput> {
  const answerBy = clock.elapsed() + waitMs;
  const timeLeft = () => answerBy - clock.elapsed();
  async function work(): Promise<HookOutput> {
    const answer = await route(event, { ...given, home, agent, env: process.env, clock, timeLeft });
    const warning = [answer.warning, given.recorder.warning].filter(Boolean).join(" ") || undefined;
    return agent.reply({ ...answer, warning }, event.type);
  }
  if (agent !== cursor) return work();
  const { answerOnce } = await import("./answer-once.ts");
  return answerOnce(home, installedFor, payload, work, given.handOver);
}
