import type { DecisionEvent, Outcome } from "./events.ts";
import type { AskRequest } from "./protocol.ts";

interface Ending {
  outcome: Outcome;
  at: number;
  waitedMs: number;
  by?: string;
  note?: string;
}

/** The record of a request. The service writes it; so does a hook that hears nothing, and the first one counts. */
export function decisionOn(request: AskRequest, { outcome, at, waitedMs, by, note }: Ending): DecisionEvent {
  const { id, agent, session, subagent, project, branch, call, tool, command, cwd, subjects, steps, parts } = request;
  const [{ rule, risk, reason, grantable }] = parts;
  // Granting one part of several would not have saved the ask.
  const pattern = parts.every((part) => part.grantable?.pattern === grantable?.pattern)
    ? grantable?.pattern
    : undefined;
  return {
    ...{ type: "decision", id, at, agent, session, subagent, project, branch, call, tool, command, cwd },
    ...{ outcome, rule, risk, reason, pattern, by, note, waitedMs, subjects, steps },
  };
}
