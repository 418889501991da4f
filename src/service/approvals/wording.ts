import { NO_FINGERPRINT } from "../../wire/request.ts";
import { describeSpan, proseLine } from "../view/wording.ts";
import { type ApprovalRequest, isBlockedInAbsence, isPermission, type Settlement } from "./request.ts";

const UNCONFIRMED = "The agent has not heard it yet; the card will show if it does.";

/** How a request ended, for a person. It says that something was let through only where the agent heard so. */
export function describeEnding(request: ApprovalRequest, settlement: Settlement): string {
  const { outcome, by = "a rule", note } = settlement;
  const who = proseLine(by, 80);
  const why = note && proseLine(note, 200);
  const because = why ? `: ${why}` : "";
  if (isBlockedInAbsence(request)) return "Not run. You were away, so the agent went on without it.";
  switch (outcome) {
    case "allowed":
    case "approved":
      if (request.kind === "question") return `Answered by ${who}`;
      return `Approved by ${who}${request.kind === "plan" ? ", with edits accepted" : describeScope(settlement)}`;
    case "blocked":
    case "denied":
      return `${request.kind === "plan" ? "Sent back" : "Denied"} by ${who}${because}`;
    case "expired":
      return `This request expired${request.approval ? " before the agent heard the answer" : " with no answer"}. ${afterSilence(request)}`;
    case "cancelled":
      return `This request was cancelled: ${why ?? `the agent went away${request.approval ? " before it heard the answer" : ""}`}.`;
    case "unreachable":
      return `${request.relayed ? "It was left to the agent's own prompt" : "It was blocked"}, as you were unreachable${because || "."}`;
  }
}

/** For a request that takes no more answers. */
export function describeState(request: ApprovalRequest): string {
  const { settlement, approval } = request;
  if (settlement) return describeEnding(request, settlement);
  return approval ? `${describeEnding(request, approval)}. ${UNCONFIRMED}` : "It is pending.";
}

/** What came of an answer that was taken, for whoever gave it. */
export function describeAnswered(request: ApprovalRequest): string {
  const { kind, settlement, approval } = request;
  if (!settlement) return approval ? `Your answer is stored. ${UNCONFIRMED}` : "Noted.";
  if (settlement.outcome === "denied") return kind === "plan" ? "Sent back." : "Denied.";
  if (settlement.outcome !== "approved") return describeEnding(request, settlement);
  return kind === "question" ? "Answered." : `Approved${describeScope(settlement)}.`;
}

export function describeLateApproval({ fingerprint }: ApprovalRequest): string {
  if (fingerprint === NO_FINGERPRINT) return "What it would do cannot be checked, so its retry brings a new card.";
  return `Approved for one retry${fingerprint ? ", if nothing has changed" : ""}.`;
}

export function describeTimeLeft({ expiresAt }: ApprovalRequest): string {
  return `${describeSpan(expiresAt - Date.now())} left`;
}

function describeScope({ granted, forSession }: Settlement): string {
  if (granted?.scope === "always") return ", always";
  return granted || forSession ? ", for this session" : "";
}

function afterSilence(request: ApprovalRequest): string {
  if (!isPermission(request)) return "It is still open at the agent's terminal.";
  return request.kind === "command" ? "The command was blocked." : "It was denied.";
}
