import * as z from "zod/mini";
import type { Clock } from "../../base/clock.ts";
import type { Store } from "../../store/collection.ts";
import { StoredMap } from "../../store/stored-map.ts";
import { sessionKey } from "../sessions/session.ts";
import { briefSubject } from "./card-subject.ts";
import type { Channels, SessionRef } from "./channels.ts";
import { type ApprovalRequest, isBlockedInAbsence, takesLateApproval } from "./request.ts";
import { AFTERLIFE_MS, retryKey } from "./request-records.ts";

const KEY = "absence";
const DECIDED: string[] = ["allowed", "approved", "denied"];

const stateSchema = z.object({
  /** When the owner last showed. */
  signAt: z.number(),
  /** The sessions that have spent their wait since then. */
  sessions: z.array(z.string()),
  /** When the absence began of which the owner has had no digest. */
  since: z.optional(z.number()),
});
type State = z.output<typeof stateSchema>;

/** A request that waits for a late approval. `id` and `at` are those of its card, and `askedAt` of its latest repeat. */
const missedSchema = z.object({
  id: z.string(),
  at: z.number(),
  askedAt: z.number(),
  digest: z.string(),
  fingerprint: z.optional(z.string()),
  subject: z.string(),
  machine: z.string(),
  session: z.string(),
  project: z.string(),
  branch: z.optional(z.string()),
  task: z.optional(z.string()),
});
export type Missed = z.output<typeof missedSchema>;

interface AbsenceDependencies {
  channels: Channels;
  clock: Clock;
  report(error: unknown): void;
}

/** Whether the owner is away, and what they have missed. It outlasts a restart. */
export class Absence {
  #state: State;

  private constructor(
    private readonly stored: StoredMap<State>,
    private readonly requests: StoredMap<Missed>,
    private readonly deps: AbsenceDependencies,
  ) {
    this.#state = stored.get(KEY) ?? { signAt: 0, sessions: [] };
  }

  static async open(store: Store, deps: AbsenceDependencies): Promise<Absence> {
    const stored = await StoredMap.open(store, KEY, stateSchema);
    return new Absence(stored, await StoredMap.open(store, "missed-requests", missedSchema), deps);
  }

  holdsFor(ref: SessionRef): boolean {
    return this.#state.sessions.includes(sessionKey(ref));
  }

  /** A tap, a message or a typed prompt. */
  noteSign(at = this.deps.clock.now()): void {
    const { signAt, sessions, since = 0 } = this.#state;
    // An owner who has been back at a terminal for a day needs no digest.
    const owesDigest = since > 0 && (sessions.length > 0 || at - since < AFTERLIFE_MS);
    this.#set({
      signAt: Math.min(Math.max(signAt, at), this.deps.clock.now()),
      sessions: [],
      since: owesDigest ? since : undefined,
    });
  }

  /** When the absence began, once for each. */
  takeDigest(): number | undefined {
    const { since } = this.#state;
    if (since !== undefined) this.#set({ ...this.#state, since: undefined });
    return since;
  }

  /** Oldest first. */
  missed(): Missed[] {
    const now = this.deps.clock.now();
    const waiting = this.requests.values().filter(({ at }) => now - at < AFTERLIFE_MS);
    return waiting.sort((a, b) => a.at - b.at);
  }

  /** Takes note of how a request ended, and sends the card of one that did not wait. It may be told more than once. */
  async follow(request: ApprovalRequest): Promise<void> {
    const { id, settlement, lateApprovalBy, createdAt, fingerprint } = request;
    if (!settlement) return;
    const key = retryKey(request);
    if (lateApprovalBy || DECIDED.includes(settlement.outcome)) {
      await this.requests.update(key, (known) => (known && known.at > createdAt ? known : undefined));
      return;
    }
    if (!takesLateApproval(request)) return;

    const { signAt, sessions, since = createdAt } = this.#state;
    if (settlement.outcome === "expired" && !request.approval && signAt <= createdAt && !this.holdsFor(request)) {
      this.#set({ signAt, sessions: [...sessions, sessionKey(request)], since });
    }
    const missed = missedSchema.parse({
      ...request,
      at: createdAt,
      askedAt: createdAt,
      subject: briefSubject(request, 80),
    });
    await this.requests
      .update(key, (known) => {
        const hasCard = known && known.fingerprint === fingerprint && createdAt - known.at < AFTERLIFE_MS;
        return hasCard && isBlockedInAbsence(request) ? { ...known, askedAt: createdAt } : missed;
      })
      .catch(this.deps.report);
    const isRepeat = (this.requests.get(key)?.id ?? id) !== id;
    if (isBlockedInAbsence(request) && !isRepeat) await this.deps.channels.deliver(request);
  }

  async prune(now: number): Promise<void> {
    for (const [key, { at }] of this.requests.entries()) {
      if (now - at > AFTERLIFE_MS) await this.requests.set(key, undefined);
    }
  }

  /** It counts at once, whether or not the store takes it. */
  #set(state: State): void {
    this.#state = state;
    this.stored.set(KEY, state).catch(this.deps.report);
  }
}
