import * as z from "zod/mini";
import { type Collection, readAll, type Store } from "../store/collection.ts";
import { type ApprovalRequest, approvalRequest } from "./request.ts";

/** How long a closed request can still be rejoined, explained or approved late, and a late approval be used. */
const AFTERLIFE_MS = 24 * 3600 * 1000;

const lateApproval = z.object({ by: z.string(), at: z.number() });

/**
 * Requests in Keyv. One stays `open` until it is settled, on record and shown as such,
 * so a service that restarts finds there everything it still has to do.
 */
export class RequestRecords {
  private constructor(
    readonly open: Collection<ApprovalRequest>,
    readonly closed: Collection<ApprovalRequest>,
    private readonly late: Collection<z.output<typeof lateApproval>>,
    /** The keys of `late`, which spare nearly every request a read. */
    private readonly retries: Set<string>,
  ) {}

  static async open(store: Store): Promise<RequestRecords> {
    const late = await store.collection("late-approvals", lateApproval);
    return new RequestRecords(
      await store.collection("open-requests", approvalRequest),
      await store.collection("closed-requests", approvalRequest),
      late,
      new Set((await readAll(late)).keys()),
    );
  }

  async close(request: ApprovalRequest): Promise<void> {
    await this.closed.set(request.id, request);
    await this.open.delete(request.id);
  }

  async allowRetry(request: ApprovalRequest, by: string): Promise<void> {
    await this.late.set(retryKey(request), { by, at: Date.now() });
    this.retries.add(retryKey(request));
  }

  /** Uses up the late approval of an identical request, and returns who gave it. */
  async takeRetry(request: ApprovalRequest): Promise<string | undefined> {
    const key = retryKey(request);
    if (!this.retries.delete(key)) return undefined;
    const approval = await this.late.get(key);
    await this.late.delete(key);
    return approval && !isPast(approval.at) ? approval.by : undefined;
  }

  async prune(): Promise<void> {
    await dropPast(this.closed, (request) => request.settlement?.at ?? request.expiresAt);
    await dropPast(this.late, (approval) => approval.at);
  }
}

export function retryKey({ machine, digest }: ApprovalRequest): string {
  return `${machine}/${digest}`;
}

function isPast(at: number): boolean {
  return Date.now() - at > AFTERLIFE_MS;
}

async function dropPast<Value>(records: Collection<Value>, timeOf: (value: Value) => number): Promise<void> {
  // Deleting while iterating would make the pages skip records.
  const past: string[] = [];
  for await (const [key, value] of records.entries()) if (isPast(timeOf(value))) past.push(key);
  for (const key of past) await records.delete(key);
}
