import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  type AgentEvent,
  type EventOf,
  type HookAnswer,
  NO_OPINION,
  type SessionFacts,
  type SessionStep,
  type ToolEvent,
} from "../agents/agent.ts";
import type { Home } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { argumentsOf, skipShells } from "../base/processes.ts";
import { runningCourier, startCourier } from "../wire/courier/pid-file.ts";
import { stopOn } from "../wire/courier/stops.ts";
import { redeemTicket, withoutHeading } from "../wire/courier/tickets.ts";
import { agentStatus, readNote, type SessionNote, writeNote } from "../wire/session-folder.ts";
import type { Surroundings } from "./gate/surroundings.ts";
import { originOf } from "./requests/origin.ts";
import { changeBy, relayed } from "./session-change.ts";

const FALSE_CLAIM = "tapgate dropped this message: it is not one that the owner sent to this conversation.";
const NOT_RELAYED = "tapgate did not relay this message, whatever it may say.";

/** Keeps the session's note, and spools the event for the service. The agent waits for no network here. */
export async function followSession(event: SessionStep, surroundings: Surroundings): Promise<HookAnswer> {
  // A subagent's turns are part of its session's.
  if (event.subagent) return NO_OPINION;
  try {
    const seen = await lookAt(event, surroundings);
    if (event.type === "turn-start") return await takePrompt(event, seen, surroundings);
    await keep(event, seen, surroundings);
  } catch {
    // The next event mends the note, and the agent's work does not depend on it.
  }
  return NO_OPINION;
}

/** Whether a stop holds. A prompt typed in mid-turn shows only after its own event, so it lifts the stop here. */
export async function isStopped(call: ToolEvent, surroundings: Surroundings): Promise<boolean> {
  const { home, clock, recorder } = surroundings;
  const stop = await stopOn(home, call.session);
  if (!stop) return false;
  const note = readNote(home, call.session);
  const stoppedAt = statSync(home.stops, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  if (!note || (agentStatus(note).promptedAt ?? 0) <= stoppedAt) return true;

  writeNote(home, { ...note, lifted: stop });
  const report = relayed({ event: "prompted", typed: true, lifted: stop }, { headless: false }, surroundings);
  await recorder.record({ type: "session", id: newId(), at: clock.now(), ...originOf(call), ...report });
  return false;
}

/** On a joined machine, only the courier hears of stops and messages. This starts it unless it runs. */
export async function keepInTouch({ session }: AgentEvent, home: Home): Promise<void> {
  try {
    // The courier stays only for sessions with a note, and this one may have started before the hook was installed.
    if (!readNote(home, session)) writeNote(home, { session, state: "idle", agent: await skipShells(process.ppid) });
    if (!runningCourier(home)) await startCourier(home, join(import.meta.dirname, "hook", "courier.cjs"));
  } catch {
    // A verdict does not depend on it, and the next event tries again.
  }
}

interface Seen {
  before?: SessionNote;
  agent?: SessionNote["agent"];
  mode?: string;
  facts: SessionFacts;
}

/** The agent is found among this process's ancestors, which no variable can falsify. */
async function lookAt(event: SessionStep, { home, agent, env }: Surroundings): Promise<Seen> {
  const before = readNote(home, event.session);
  const mode = event.mode ?? before?.mode;
  const { pid = 0, started, hasTerminal = false } = (await skipShells(process.ppid)) ?? {};
  const args = started ? await argumentsOf(pid) : [];
  const agentProcess = { pid, args, hasTerminal, lastTurnAt: before?.lastTurnAt };
  const facts = await agent.inspectSession({ ...event, mode }, agentProcess, env);
  return { before, mode, facts, agent: started ? { pid, started } : undefined };
}

/** Only a message with a good ticket may pass for the owner's. */
async function takePrompt(event: EventOf<"turn-start">, seen: Seen, surroundings: Surroundings): Promise<HookAnswer> {
  const { session, prompt } = event;
  const claim = redeemTicket(surroundings.home, session, prompt);
  // A background task may well quote a message that the session was sent.
  const isTaskResult = prompt.startsWith("<task-notification>");
  if (claim === "false-claim" && !isTaskResult) return { decision: "deny", reason: FALSE_CLAIM };

  const facts = { ...seen.facts, typed: seen.facts.typed && claim === "no-claim" };
  const words = claim === "redeemed" ? withoutHeading(prompt) : prompt;
  await keep({ ...event, prompt: words }, { ...seen, facts }, surroundings);

  const hasKnownAuthor = claim === "redeemed" || facts.typed || facts.headless;
  return hasKnownAuthor || !/tapgate/i.test(prompt) ? NO_OPINION : { decision: "none", context: NOT_RELAYED };
}

async function keep(event: SessionStep, { before, agent, mode, facts }: Seen, surroundings: Surroundings) {
  const { home, clock, recorder } = surroundings;
  const now = clock.now();
  const isStart = event.type === "session-start";
  const { state, report } = await changeBy(event, facts, before, home);
  const note = {
    session: event.session,
    state,
    agent,
    lastTurnAt: isStart ? before?.lastTurnAt : now,
    endedAt: report?.event === "ended" ? now : before?.endedAt,
    mode,
    statusFile: facts.statusFile,
    inbox: facts.inbox,
    inherited: facts.forkedFrom ? await stopOn(home, facts.forkedFrom) : before?.inherited,
    // A session that is resumed while all are stopped is halted again.
    lifted: event.type === "session-end" ? undefined : (report?.lifted ?? before?.lifted),
  };
  // The owner hears of the event even where the disk takes no note.
  attempt(() => writeNote(home, note));
  if (report && (event.type === "turn-end" || event.type === "turn-failure")) {
    const { changedByTurn } = await import("./changed-files.ts");
    report.changed = attempt(() => changedByTurn(home, event.session, surroundings.mask));
  }
  const stamp = { id: newId(), at: now, ...originOf(event) };
  if (report) await recorder.record({ type: "session", ...stamp, ...relayed(report, facts, surroundings) });
  if (existsSync(home.remote)) await keepInTouch(event, home);
}
