import type { AgentEvent } from "../agents/agent.ts";
import { callKey } from "../agents/tool-text.ts";
import { findProject } from "../policy/facts/project.ts";
import { LIMITS } from "../undo/limits.ts";
import { noteCallEnd, noteLastCallEnd, noteTurnEnd, saveSessionStart, saveTurnStart } from "../undo/save.ts";
import { PROBE_SESSION } from "../wire/spool.ts";
import type { Surroundings } from "./gate/surroundings.ts";
import { relayed } from "./session-change.ts";

/** Saves at the start of a session and a turn, and notes what a call or turn changed. The gate saves before a call. */
export function keepCheckpoints(event: AgentEvent, surroundings: Surroundings): void {
  const { home } = surroundings;
  const { session, subagent, startDir, cwd } = event;
  if (session === PROBE_SESSION) return;
  if (event.type === "after-tool") return void noteCallEnd(home, session, callKey(event));
  if (event.type !== "session-start" && event.type !== "turn-start") noteLastCallEnd(home, session, subagent?.id);
  // A subagent's turns are part of its session's.
  if (subagent) return;

  const origin = { session, project: findProject(startDir) ?? startDir };
  if (event.type === "session-start") saveSessionStart(home, origin);
  else if (event.type === "turn-start") {
    // The label reaches the chat, so it is left out where the prompt is.
    const report = relayed({ event: "prompted", text: event.prompt }, { headless: false }, surroundings);
    const label = "text" in report ? report.text : undefined;
    saveTurnStart(home, { ...origin, label }, LIMITS, [origin.project, cwd]);
  } else if (event.type === "turn-end" || event.type === "turn-failure") noteTurnEnd(home, session);
}
