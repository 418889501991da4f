import type { ApprovalRequest, Settlement } from "./request.ts";

const LONGEST_REMINDER_LEAD_MS = 10 * 60_000;
/** Time for a hook to come back after a restart, a network fault or a hand-over to the agent's own prompt. */
export const REJOIN_GRACE_MS = 30_000;

export type Waiter = (settlement: Settlement) => void;

export type Due = { step: "show" | "remind" } | { step: "end"; ending: Omit<Settlement, "at"> };

/** A request in memory, with the hooks that wait for it and the times at which something is due. */
export class OpenRequest {
  shown = false;
  /** Why no channel could deliver it. */
  undelivered?: string;
  readonly #waiters = new Set<Waiter>();
  #abandonedAt = Date.now() + REJOIN_GRACE_MS;

  constructor(readonly request: ApprovalRequest) {}

  /** Returns the function to call when the hook's connection ends. */
  join(waiter: Waiter, graceMs: number): () => void {
    this.#waiters.add(waiter);
    return () => {
      this.#waiters.delete(waiter);
      this.#abandonedAt = Date.now() + graceMs;
    };
  }

  wake(settlement: Settlement): void {
    for (const waiter of this.#waiters) waiter(settlement);
  }

  /** By the wall clock, which unlike a timer keeps running while the machine sleeps. */
  due(attended: boolean): Due | undefined {
    const { settlement, createdAt, showAt, expiresAt, reminded } = this.request;
    const now = Date.now();
    if (settlement) return undefined;
    if (now >= expiresAt) return { step: "end", ending: { outcome: "expired" } };
    if (this.#waiters.size === 0 && now >= this.#abandonedAt) return { step: "end", ending: { outcome: "cancelled" } };
    if (!this.shown) return now >= showAt ? { step: "show" } : undefined;
    // At the desk the agent's own prompt is showing, so someone can still answer.
    if (this.undelivered && !attended && showAt === createdAt) {
      return { step: "end", ending: { outcome: "unreachable", note: this.undelivered } };
    }
    const lead = Math.min((expiresAt - createdAt) / 5, LONGEST_REMINDER_LEAD_MS);
    return !reminded && now >= expiresAt - lead ? { step: "remind" } : undefined;
  }
}
