import { RateLimit } from "../../base/rate-limit.ts";
import { summaryOf } from "../../wire/decision.ts";
import { NO_FINGERPRINT } from "../../wire/request.ts";
import type { Grants } from "../grants/grants.ts";
import { describeTerms } from "../grants/terms.ts";
import { textView } from "../view/blocks.ts";
import { describePlace, describeTask } from "../view/wording.ts";
import type { Channels, SessionRef } from "./channels.ts";
import { type ApprovalRequest, AUTO_MODE, BY_ABSENCE, BY_STOP, isPermission, type Resolution } from "./request.ts";
import type { RequestRecords } from "./request-records.ts";

export const MAX_PENDING = 2000;
/** Bounds the service's memory when the requests are huge. */
const MAX_PENDING_CHARACTERS = 16_000_000;
const MINUTE_MS = 60_000;
const HAS_CHANGED = "Changed since the card that you approved late";
const CANNOT_TELL = "May have changed since the card that you approved late";

/** Resolves with nothing where the request needs a person. */
export type Admission = (request: ApprovalRequest, pending: ApprovalRequest[]) => Promise<Resolution | undefined>;

/** Settles a new request without a person, where the owner's earlier word or a limit already decides it. */
export function createAdmission(parts: {
  grants: Grants;
  records: RequestRecords;
  channels: Channels;
  asksPerMinute: number;
  isPaused(): boolean;
  isStopped(session: SessionRef): boolean;
  isOwnerAway(session: SessionRef): boolean;
}): Admission {
  const { grants, records, channels, asksPerMinute } = parts;
  const asks = new RateLimit(asksPerMinute, MINUTE_MS);
  const notices = new RateLimit(1, 10 * MINUTE_MS);

  return async (request, pending) => {
    const refuse = (by: string, note: string, denies = !request.relayed): Resolution => {
      return { outcome: denies ? "blocked" : "unreachable", by, note };
    };
    if (parts.isStopped(request)) return { outcome: "blocked", by: "stop", ...BY_STOP };

    // Nobody waits for what the agent's auto mode refused, so a grant or a late approval would be spent on nothing.
    const isOpen = request.refusal === undefined;
    const used = isOpen && (await grants.use(request));
    if (used) return { outcome: "allowed", by: `grant ${used.map(describeTerms).join(", ")}` };

    if (parts.isPaused()) return refuse("pause", "The owner has paused all approvals.", isPermission(request));

    const late = isOpen ? await records.takeRetry(request) : undefined;
    if (late?.holds) return { outcome: "approved", by: late.by, note: "late approval" };
    if (late) request.previews.unshift(request.fingerprint === NO_FINGERPRINT ? CANNOT_TELL : HAS_CHANGED);

    const session = `${request.machine}/${request.session}`;
    if (!asks.admit(session)) {
      const who = `A session in ${describePlace(request)} (${describeTask(request)})`;
      const notice = textView(`${who} is rate limited: asks beyond ${asksPerMinute} a minute are denied.`);
      if (notices.admit(session)) void channels.notify(notice);
      const note = `Rate limit: this session made too many requests (over ${asksPerMinute} a minute). Wait a minute.`;
      return refuse("rate limit", note);
    }

    if (!isOpen) return { outcome: "blocked", by: AUTO_MODE, note: request.refusal };

    request.silent = parts.isOwnerAway(request) || undefined;
    // A question or a plan would only hold the agent at its terminal instead.
    if (request.silent && isPermission(request)) return BY_ABSENCE;

    const characters = pending.reduce((sum, each) => sum + sizeOf(each), sizeOf(request));
    if (pending.length >= MAX_PENDING || characters > MAX_PENDING_CHARACTERS) {
      return refuse("queue limit", "Too many requests already wait for the owner.");
    }
    return undefined;
  };
}

function sizeOf(request: ApprovalRequest): number {
  if (request.kind === "question") return JSON.stringify(request.questions).length;
  if (request.kind !== "edit") return summaryOf(request).length;
  return request.files.reduce((sum, { diff = "" }) => sum + diff.length, 0);
}
