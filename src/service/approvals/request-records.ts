import * as z from "zod/mini";
import type { Clock } from "../../base/clock.ts";
import { newId } from "../../base/ids.ts";
import { type Collection, readAll, type Store } from "../../store/collection.ts";
import { StoredMap } from "../../store/stored-map.ts";
import { decisionOn } from "../../wire/decision.ts";
import { type DecisionEvent, decisionEvent } from "../../wire/events.ts";
import { NO_FINGERPRINT } from "../../wire/request.ts";
import { type ApprovalRequest, approvalRequest, type Settlement } from "./request.ts";

/** How long a closed request can still be rejoined, explained or approved late, and a late approval be used. */
export const AFTERLIFE_MS = 24 * 3600 * 1000;

const lateApproval = z.object({ by: z.string(), at: z.number(), fingerprint: z.optional(z.string()) });

/** What requests need of the event log. It ignores a second event with the same id. */
export interface DecisionLog {
  append(event: DecisionEvent, machine: string): Promise<void>;
  get(id: string): Promise<unknown>;
}

/**
 * Requests in Keyv, and their decisions in the log. One stays open until it is settled, on record and shown as such,
 * so a service that restarts finds there everything it still has to do.
 */
export class RequestRecords {
  private constructor(
    private readonly open: Collection<ApprovalRequest>,
    private readonly closed: Collection<ApprovalRequest>,
    private readonly late: StoredMap<z.output<typeof lateApproval>>,
    private readonly log: DecisionLog,
    private readonly clock: Clock,
  ) {}

  static async open(store: Store, log: DecisionLog, clock: Clock): Promise<RequestRecords> {
    return new RequestRecords(
      await store.collection("open-requests", approvalRequest),
      await store.collection("closed-requests", approvalRequest),
      await StoredMap.open(store, "late-approvals", lateApproval),
      log,
      clock,
    );
  }

  /** Oldest first, each with the ending that is on record for it, which the store may have missed. */
  async leftOpen(): Promise<ApprovalRequest[]> {
    const requests = [...(await readAll(this.open)).values()];
    for (const request of requests) {
      const recorded = (await this.recordedRefusal(request.id)) ?? (await this.findClosed(request.id))?.settlement;
      if (recorded && recorded.outcome !== request.settlement?.outcome) request.settlement = recorded;
    }
    return requests.sort((a, b) => a.createdAt - b.createdAt);
  }

  /** It always writes, which SQLite would not for an unchanged value, so it also shows that the store works. */
  save(request: ApprovalRequest): Promise<void> {
    return this.open.set(request.id, Object.assign({ revision: newId() }, request));
  }

  async close(request: ApprovalRequest): Promise<void> {
    await this.closed.set(request.id, request);
    await this.open.delete(request.id);
  }

  findClosed(id: string): Promise<ApprovalRequest | undefined> {
    return this.closed.get(id);
  }

  record(request: ApprovalRequest, settlement: Settlement): Promise<void> {
    const waitedMs = settlement.waitedMs ?? Math.max(0, settlement.at - request.createdAt);
    return this.log.append(decisionOn(request, { ...settlement, waitedMs }), request.machine);
  }

  /** A hook can write to the record, so nothing there counts as a yes. */
  async recordedRefusal(id: string): Promise<Settlement | undefined> {
    const recorded = decisionEvent.safeParse(await this.log.get(id)).data;
    if (!recorded) return undefined;
    const { outcome, at, waitedMs, by, note } = recorded;
    if (outcome === "allowed" || outcome === "approved" || outcome === "left") return undefined;
    return { outcome, at, waitedMs, by, note };
  }

  async allowRetry(request: ApprovalRequest, by: string): Promise<void> {
    await this.late.set(retryKey(request), { by, at: this.clock.now(), fingerprint: request.fingerprint });
  }

  /** Uses up the late approval of an identical request, and says who gave it and whether it still holds. */
  async takeRetry(request: ApprovalRequest): Promise<{ by: string; holds: boolean } | undefined> {
    const approval = await this.late.set(retryKey(request), undefined);
    if (!approval || this.clock.now() - approval.at > AFTERLIFE_MS) return undefined;
    return { by: approval.by, holds: isUnchanged(approval, request) };
  }

  async prune(now: number): Promise<void> {
    const isPast = (at: number) => now - at > AFTERLIFE_MS;
    // Deleting while iterating would make the pages skip records.
    const past: string[] = [];
    for await (const [id, { settlement, expiresAt }] of this.closed.entries()) {
      if (isPast(settlement?.at ?? expiresAt)) past.push(id);
    }
    for (const id of past) await this.closed.delete(id);
    for (const [key, { at }] of this.late.entries()) if (isPast(at)) await this.late.set(key, undefined);
  }
}

/** Whether a retry would send, commit, destroy and run just what the earlier card showed. */
export function isUnchanged(earlier: { fingerprint?: string }, { fingerprint }: ApprovalRequest): boolean {
  return fingerprint === earlier.fingerprint && fingerprint !== NO_FINGERPRINT;
}

export function retryKey({ machine, digest }: ApprovalRequest): string {
  return `${machine}/${digest}`;
}
