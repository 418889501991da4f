// What a session is doing, as the record has it.
import { visibleLine } from "../../base/visible.ts";
import type { Call } from "../../store/record/queries/latest-calls.ts";
import { type Block, code, line } from "../view/blocks.ts";
import { describeSpan } from "../view/wording.ts";
import { isMidTurn, type Session } from "./session.ts";

const LET_THROUGH: string[] = ["allowed", "approved", "left"];

const brief = ({ command }: Call) => visibleLine(command, 60);

/** The call that was let through in this turn and has not ended. Only commands and edits report their end. */
export function currentCall(session: Session, [latest]: Call[]): Call | undefined {
  if (!latest || session.gone || !isMidTurn(session) || latest.at < (session.turnStartedAt ?? 0)) return undefined;
  const reportsEnd = latest.kind === undefined || latest.kind === "edit";
  return reportsEnd && !latest.hasEnded && LET_THROUGH.includes(latest.outcome) ? latest : undefined;
}

export function describeCurrent(call: Call): string {
  return `▶️ ${brief(call)} (${describeSpan(Date.now() - call.at)})`;
}

/** Oldest first. */
export function callLines(session: Session, calls: Call[]): Block[] {
  const current = currentCall(session, calls);
  const lines = calls.toReversed().map((call) => {
    const span = describeSpan(Date.now() - call.at);
    if (call === current) return line("▶️ ", code(brief(call)), ` for ${span}`);
    const fate = LET_THROUGH.includes(call.outcome) ? (call.ok === false ? "failed " : "") : `${call.outcome} `;
    return line(fate ? "✖️ " : "✔️ ", code(brief(call)), ` ${fate}${span} ago`);
  });
  return lines.length > 0 ? [line("Last calls:"), ...lines] : [];
}
