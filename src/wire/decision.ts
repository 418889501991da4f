import { type DecisionEvent, decisionEvent, type Outcome } from "./events.ts";
import type { AskRequest } from "./protocol.ts";

interface Ending {
  outcome: Outcome;
  at: number;
  waitedMs: number;
  by?: string;
  note?: string;
}

/** The record of a request. The service writes it; so does a hook that hears nothing, and the first one counts. */
export function decisionOn(request: AskRequest, ending: Ending): DecisionEvent {
  const { parts } = request;
  const [{ rule, risk, reason, grantable }] = parts;
  // Granting one part of several would not have saved the ask.
  const pattern = parts.every((part) => part.grantable?.pattern === grantable?.pattern)
    ? grantable?.pattern
    : undefined;
  // Parsing keeps only what belongs on record.
  return decisionEvent.parse({ ...request, ...ending, type: "decision", rule, risk, reason, pattern });
}
