// The hook: one payload in, one answer out. Agents run the command when a hook fails, so every failure is an answer too.
import { writeFileSync } from "node:fs";
import type { HookOutput } from "../src/agents/agent.ts";
import { callerOf, findAgent, refuseForeignShell } from "../src/agents/agents.ts";
import { claude } from "../src/agents/claude/claude.ts";
import { cursor } from "../src/agents/cursor.ts";
import { systemClock as clock } from "../src/base/clock.ts";
import { locateHome } from "../src/base/config/home.ts";
import { UserError } from "../src/base/errors.ts";
import { LONGEST_TIMER_MS } from "../src/base/time-limit.ts";
import { type FaultContext, replyToFault } from "../src/hook/fault.ts";
import { readFlags } from "../src/hook/flags.ts";
import { Recorder } from "../src/hook/gate/record.ts";
import { route } from "../src/hook/route.ts";
import { readPayload } from "../src/hook/stdin.ts";

/** Hand-written entries often give a hook 120 s. */
const DEFAULT_MAX_WAIT_SECONDS = 100;
const AGENT_MARGIN_SECONDS = 8;
/** How far past its wait the hook may run, whatever hangs, before it blocks the call. */
const OVERRUN_MS = 3000;

const known: FaultContext = {};

async function main(): Promise<void> {
  const flags = readFlags(process.argv.slice(2));
  const installedFor = findAgent(flags.host ?? claude.name);
  const home = locateHome(flags.home);
  Object.assign(known, { agent: installedFor, home });
  known.payload = await readPayload();
  const agent = callerOf(installedFor, known.payload);
  known.agent = agent;
  // Only now, since a fault is answered as its event requires.
  if (flags.fault) throw new UserError(`The hook's flags are wrong (${flags.fault}). Run \`tapgate install\` again.`);

  const usualWait = Math.min(DEFAULT_MAX_WAIT_SECONDS, agent.defaultTimeoutSeconds - AGENT_MARGIN_SECONDS);
  const waitMs = Number(flags["max-wait"] ?? usualWait) * 1000;
  if (!(waitMs > 0)) throw new UserError("--max-wait takes a number of seconds. Run `tapgate install` again.");
  const answerBy = clock.elapsed() + waitMs;
  const overrun = () => fail(new Error("The hook ran out of time. Check for a plugin that hangs."));
  setTimeout(overrun, Math.min(waitMs + OVERRUN_MS, LONGEST_TIMER_MS));

  const { env } = process;
  const event = agent.readEvent(known.payload, { env, cwd: process.cwd() });
  refuseForeignShell(event);
  known.event = event;
  // A headless agent ends its background hooks as it exits, and the last call's result is still to be recorded.
  if (event.type === "after-tool") process.on("SIGTERM", () => {});

  const recorder = new Recorder(home);
  const timeLeft = () => answerBy - clock.elapsed();
  const watchAgent = async () => (await import("../src/hook/agent-watch.ts")).watchAgent();
  const work = async () => {
    const answer = await route(event, { home, agent, env, clock, recorder, timeLeft, watchAgent });
    const warning = [answer.warning, recorder.warning].filter(Boolean).join(" ") || undefined;
    return agent.reply({ ...answer, warning }, event.type);
  };
  if (agent !== cursor) return finish(await work());
  const { answerOnce } = await import("../src/hook/answer-once.ts");
  finish(await answerOnce(home, installedFor.name, known.payload, work));
}

function fail(error: unknown): void {
  finish(replyToFault(error, known));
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

process.on("uncaughtException", fail);
main().catch(fail);
