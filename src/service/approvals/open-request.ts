import type { Clock } from "../../base/clock.ts";
import { type ApprovalRequest, isPending, type Resolution } from "./request.ts";

const LONGEST_REMINDER_LEAD_MS = 10 * 60_000;
/** Time for a hook to come back after a restart, a network fault or a hand-over to the agent's own prompt. */
export const REJOIN_GRACE_MS = 30_000;
/** Time for a hook that was told of an approval to confirm it. */
const CONFIRM_GRACE_MS = 5000;

export type Due = { step: "show" | "remind" } | { step: "end"; resolution: Resolution };

/** A request in memory, with the hooks that wait for it and the times at which something is due. */
export class OpenRequest {
  shown = false;
  recorded = false;
  /** Why no channel could deliver it. */
  undelivered?: string;
  readonly settled: Promise<void>;
  #markSettled = () => {};
  readonly #waiters = new Set<() => void>();
  /** These are readings of `clock.elapsed`, which setting the machine's time does not turn back. */
  readonly #startedAt: number;
  #deadline: number;
  #abandonedAt: number;
  #confirmBy = 0;

  constructor(
    readonly request: ApprovalRequest,
    private readonly clock: Clock,
  ) {
    const now = clock.elapsed();
    this.#startedAt = now - Math.max(0, clock.now() - request.createdAt);
    this.#deadline = this.#startedAt + request.expiresAt - request.createdAt;
    this.#abandonedAt = now + REJOIN_GRACE_MS;
    this.settled = new Promise((resolve) => {
      this.#markSettled = resolve;
    });
  }

  get waitedMs(): number {
    return Math.round(this.clock.elapsed() - this.#startedAt);
  }

  /** A hook that rejoins knows best how long it still waits. */
  expireWithin(ms: number): void {
    this.#deadline = Math.min(this.#deadline, this.clock.elapsed() + ms);
  }

  /** Returns the function to call when the hook's connection ends. */
  join(waiter: () => void, graceMs: number): () => void {
    this.#waiters.add(waiter);
    if (!isPending(this.request)) this.wake();
    return () => {
      this.#waiters.delete(waiter);
      this.#abandonedAt = this.clock.elapsed() + graceMs;
    };
  }

  /** Tells the hooks that there is an approval or a settlement. */
  wake(): void {
    if (this.request.settlement) this.#markSettled();
    if (this.#waiters.size > 0) this.#confirmBy = this.clock.elapsed() + CONFIRM_GRACE_MS;
    for (const waiter of this.#waiters) waiter();
  }

  due(attended: boolean): Due | undefined {
    const { settlement, approval, createdAt, showAt, expiresAt, atDesk, reminded } = this.request;
    const now = this.clock.elapsed();
    const end = (resolution: Resolution): Due => ({ step: "end", resolution });
    if (settlement || (now < this.#confirmBy && now < this.#deadline + CONFIRM_GRACE_MS)) return undefined;
    if (now >= this.#deadline) return end({ outcome: "expired" });
    if (this.#waiters.size === 0 && now >= this.#abandonedAt) return end({ outcome: "cancelled" });
    if (approval) return undefined;
    if (!this.shown) return now >= this.#startedAt + showAt - createdAt ? { step: "show" } : undefined;
    // At the desk the agent's own prompt is showing, so someone can still answer.
    if (this.undelivered && !attended && !atDesk) return end({ outcome: "unreachable", note: this.undelivered });
    const lead = Math.min((expiresAt - createdAt) / 5, LONGEST_REMINDER_LEAD_MS);
    return !reminded && now >= this.#deadline - lead ? { step: "remind" } : undefined;
  }
}
