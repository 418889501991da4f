import { setTimeout as sleep } from "node:timers/promises";
import { HttpError } from "grammy";
import { describeFailure, pauseAfter, statusOf } from "./bot.ts";

const GAP_MS = 1000;
const GROUP_CALLS_A_MINUTE = 20;
/** Cards leave this many of a group's calls for the answers to the owner, and notices as many again for cards. */
const KEPT_FREE = 5;
const REVIEW_MS = 250;

/** Telegram failed for too long, in a way that may yet pass. */
export class OutOfPatience extends Error {}

export interface QueueOptions {
  /** Goes ahead of the cards that wait: someone is looking at the chat for it. */
  urgent?: boolean;
  /** Goes next, as the rest of something that has begun to arrive. */
  follows?: boolean;
  /** Waits for all others, as a notice does for the cards. */
  yields?: boolean;
  /** Once this is false, the call is dropped and resolves with nothing. */
  wanted?(): boolean;
}

interface Job extends QueueOptions {
  queuedAt: number;
  run(): Promise<void>;
  drop(): void;
  fail(error: unknown): void;
}

interface Rules {
  inGroup(): boolean;
  /** How long a call keeps its place while Telegram fails. */
  patienceMs: number;
  /** Until when a 429 holds back every queue, by `performance.now`. */
  limit: { until: number };
}

/** Makes calls one at a time within Telegram's rates, and tries again after faults that pass. */
export class SendQueue {
  /** The call that is on the wire. It never rejects. */
  inFlight: Promise<void> = Promise.resolve();
  #jobs: Job[] = [];
  #working = false;
  #freeAt = 0;
  #latestCalls: number[] = [];
  #trouble?: { since: number; failures: number; cause: string };

  constructor(private readonly rules: Rules) {}

  get length(): number {
    return this.#jobs.length;
  }

  get failing(): boolean {
    return this.#trouble !== undefined && this.#working;
  }

  add<Result>(call: () => Promise<Result>, options: QueueOptions = {}): Promise<Result | undefined> {
    return new Promise((resolve, fail) => {
      const run = async () => resolve(await call());
      this.#jobs.push({ ...options, queuedAt: performance.now(), run, fail, drop: () => resolve(undefined) });
      if (!this.#working) void this.#work();
    });
  }

  async #work(): Promise<void> {
    this.#working = true;
    for (;;) {
      this.#jobs = this.#jobs.filter((job) => this.#stays(job));
      const job = this.#next();
      if (!job) break;
      const waitMs = Math.max(this.#freeAt, this.#roomAt(job), this.rules.limit.until) - performance.now();
      if (waitMs <= 0) this.inFlight = this.#attempt(job);
      await (waitMs <= 0 ? this.inFlight : sleep(Math.min(waitMs, REVIEW_MS)));
    }
    // Trouble counts from a call's own first failure, not from that of one long gone.
    if (this.rules.limit.until < performance.now()) this.#trouble = undefined;
    this.#working = false;
  }

  #next(): Job | undefined {
    const jobs = this.#jobs;
    const hurried = jobs.find(({ urgent }) => urgent) ?? jobs.find(({ follows }) => follows);
    return hurried ?? jobs.find(({ yields }) => !yields) ?? jobs[0];
  }

  #stays(job: Job): boolean {
    if (job.wanted?.() === false) {
      job.drop();
      return false;
    }
    const trouble = this.#trouble;
    if (!trouble || performance.now() - Math.max(trouble.since, job.queuedAt) < this.rules.patienceMs) return true;
    job.fail(new OutOfPatience(trouble.cause));
    return false;
  }

  async #attempt(job: Job): Promise<void> {
    const since = performance.now();
    try {
      await job.run();
    } catch (error) {
      if (mayPass(error)) return this.#holdBack(error, since);
      job.fail(new Error(describeFailure(error)));
    }
    this.#trouble = undefined;
    this.#jobs.splice(this.#jobs.indexOf(job), 1);

    const now = performance.now();
    this.#latestCalls = [...this.#latestCalls, now].slice(-GROUP_CALLS_A_MINUTE);
    this.#freeAt = now + GAP_MS;
  }

  /** When a group's minute has room for this call. */
  #roomAt({ urgent, yields }: Job): number {
    const keptFree = (urgent ? 0 : KEPT_FREE) + (yields ? KEPT_FREE : 0);
    const oldest = this.#latestCalls.at(keptFree - GROUP_CALLS_A_MINUTE);
    return this.rules.inGroup() && oldest !== undefined ? oldest + 60_000 : 0;
  }

  #holdBack(error: unknown, since: number): void {
    const failures = (this.#trouble?.failures ?? 0) + 1;
    this.#trouble = { since: this.#trouble?.since ?? since, failures, cause: describeFailure(error) };
    const pauseMs = pauseAfter(error, failures);
    this.#freeAt = performance.now() + pauseMs;
    if (statusOf(error) === 429) this.rules.limit.until = this.#freeAt;
  }
}

export function mayPass(error: unknown): boolean {
  return error instanceof HttpError || statusOf(error) === 429 || statusOf(error) >= 500;
}
