import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { countAwakeTime } from "../../base/clock.ts";
import type { Home } from "../../base/config/home.ts";
import { newId } from "../../base/ids.ts";
import { within } from "../../base/time-limit.ts";
import { carryOut } from "../../wire/courier/courier.ts";
import {
  type CourierOrders,
  type CourierReport,
  type Order,
  RESULTS,
  type Reply,
  type ResultOf,
} from "../../wire/courier/orders.ts";
import type { Stops } from "../../wire/sessions.ts";

const PROGRAMS = join(import.meta.dirname, "hook");
const POLL_MS = 5000;
/** For a courier to fetch an order and say what became of it. */
const ANSWER_MS = 20_000;
const SILENT_MS = 60_000;
const CONFIRM_MS = 3000;

/** `unreachable`: its machine never fetched it. `unknown`: it was fetched, and no word came back. */
type Silence = { state: "unreachable" | "unknown" };
export type Outcome<Result> = { state: "done"; result: Result } | Extract<Reply, { state: "failed" }> | Silence;

interface Waiting {
  machine: string;
  order: Order;
  handedOut: boolean;
  settle(outcome: Reply | Silence): void;
}

/** The service's end of the couriers. Its own machine's is a call, and a joined machine's comes for its orders. */
export class Couriers {
  readonly #waiting = new Map<string, Waiting>();
  readonly #orders = new EventEmitter().setMaxListeners(0);
  readonly #heardAt = new Map<string, number>();
  readonly #confirmations = new EventEmitter().setMaxListeners(0);
  readonly #awakeMs = countAwakeTime(1000);

  constructor(
    private readonly home: Home,
    private readonly ownMachine: string,
    private readonly stopsFor: (machine: string) => Stops,
  ) {}

  isSilent(machine: string): boolean {
    return this.#awakeMs() - (this.#heardAt.get(machine) ?? 0) > SILENT_MS;
  }

  heardFrom(machine: string): void {
    this.#heardAt.set(machine, this.#awakeMs());
  }

  /** Has a machine carry out an order, at most once. */
  async send<Sent extends Order>(machine: string, order: Sent): Promise<Outcome<ResultOf<Sent>>> {
    const outcome = await (machine === this.ownMachine
      ? carryOut(this.home, order, PROGRAMS)
      : this.#queue(machine, order));
    if (outcome.state !== "done") return outcome;
    const { success, data } = RESULTS[order.type].safeParse(outcome.result);
    return success ? { state: "done", result: data as ResultOf<Sent> } : { state: "unknown" };
  }

  /** Call it when the stops have changed. Once it resolves, they hold on the service's own machine. */
  async spreadStops(): Promise<void> {
    this.#orders.emit("new");
    const outcome = await this.send(this.ownMachine, { type: "stops", stops: this.stopsFor(this.ownMachine) });
    if (outcome.state === "failed") throw new Error(outcome.cause);
  }

  /** Resolves with whether the latest stops hold on that machine within a few seconds. */
  async confirmStops(machine: string): Promise<boolean> {
    const holds = machine === this.ownMachine ? this.spreadStops() : once(this.#confirmations, `from ${machine}`);
    return within<unknown>(CONFIRM_MS, holds).then(
      () => true,
      () => false,
    );
  }

  hasOldStops(machine: string, { stops }: Pick<CourierReport, "stops">): boolean {
    const asSent = (each: Stops | undefined): unknown => each && JSON.parse(JSON.stringify(each));
    return !isDeepStrictEqual(asSent(stops), asSent(this.stopsFor(machine)));
  }

  /** Takes a courier's report, and answers once there is something to do or a few seconds have passed. */
  async exchange(machine: string, report: CourierReport, hasLeft: AbortSignal): Promise<CourierOrders> {
    const due = () => [...this.#waiting].filter(([, each]) => each.machine === machine && !each.handedOut);
    for (const { id, reply } of report.replies) {
      const waiting = this.#waiting.get(id);
      if (waiting?.machine === machine) waiting.settle(reply);
    }
    if (!this.hasOldStops(machine, report)) this.#confirmations.emit(`from ${machine}`);
    if (!this.hasOldStops(machine, report) && due().length === 0 && (report.stays || report.live.length > 0)) {
      await once(this.#orders, "new", { signal: AbortSignal.timeout(POLL_MS) }).catch(() => {});
    }
    if (hasLeft.aborted) return [];

    const orders = due();
    for (const [, waiting] of orders) waiting.handedOut = true;
    // The stops go first, since a message may lift one, and again until the machine reports them.
    const stops = { id: newId(), order: { type: "stops", stops: this.stopsFor(machine) } } as const;
    return [...(this.hasOldStops(machine, report) ? [stops] : []), ...orders.map(([id, { order }]) => ({ id, order }))];
  }

  #queue(machine: string, order: Order): Promise<Reply | Silence> {
    return new Promise((resolve) => {
      const id = newId();
      const giveUp = setTimeout(() => settle({ state: waiting.handedOut ? "unknown" : "unreachable" }), ANSWER_MS);
      const settle: Waiting["settle"] = (outcome) => {
        clearTimeout(giveUp);
        this.#waiting.delete(id);
        resolve(outcome);
      };
      const waiting = { machine, order, handedOut: false, settle };
      this.#waiting.set(id, waiting);
      this.#orders.emit("new");
    });
  }
}
