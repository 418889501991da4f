import { EventEmitter, once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { newId } from "../../base/ids.ts";
import type { CourierOrders, CourierReport, Delivery, Stops } from "../../wire/sessions.ts";
import type { SessionRef } from "../approvals/channels.ts";

const POLL_MS = 5000;
/** For a courier to fetch a message and say what became of it. */
const DELIVERY_MS = 20_000;
const SILENT_MS = 60_000;

interface Message extends SessionRef {
  id: string;
  text: string;
  handedOut: boolean;
  settle(delivery: Delivery): void;
}

/** The service's end of the couriers, which carry stops and messages to the sessions on joined machines. */
export class Couriers {
  readonly #messages = new Set<Message>();
  readonly #orders = new EventEmitter().setMaxListeners(0);
  readonly #heardAt = new Map<string, number>();
  readonly #startedAt = performance.now();

  constructor(private readonly stopsFor: (machine: string) => Stops) {}

  isSilent(machine: string): boolean {
    return performance.now() - (this.#heardAt.get(machine) ?? this.#startedAt) > SILENT_MS;
  }

  heardFrom(machine: string): void {
    this.#heardAt.set(machine, performance.now());
  }

  /** Call it when the stops have changed. */
  wake(): void {
    this.#orders.emit("new");
  }

  send({ machine, session }: SessionRef, text: string): Promise<Delivery> {
    return new Promise((resolve) => {
      const giveUp = setTimeout(() => message.settle(message.handedOut ? "unknown" : "unreachable"), DELIVERY_MS);
      const settle = (delivery: Delivery) => {
        clearTimeout(giveUp);
        this.#messages.delete(message);
        resolve(delivery);
      };
      const message: Message = { id: newId(), machine, session, text, handedOut: false, settle };
      this.#messages.add(message);
      this.wake();
    });
  }

  /** Takes a courier's report, and answers once there is something to do or a few seconds have passed. */
  async exchange(machine: string, report: CourierReport, hasLeft: AbortSignal): Promise<CourierOrders> {
    const forMachine = () => [...this.#messages].filter((message) => message.machine === machine);
    const waiting = () => forMachine().filter(({ handedOut }) => !handedOut);
    this.heardFrom(machine);
    for (const message of forMachine()) {
      const reported = report.deliveries.find(({ id }) => id === message.id);
      if (reported) message.settle(reported.delivery);
    }

    const { all, sessions } = this.stopsFor(machine);
    const hasStops = all === report.stops.all && isDeepStrictEqual(sessions, report.stops.sessions);
    if (hasStops && waiting().length === 0 && report.live.length > 0) {
      await once(this.#orders, "new", { signal: AbortSignal.timeout(POLL_MS) }).catch(() => {});
    }
    const messages = hasLeft.aborted ? [] : waiting();
    for (const message of messages) message.handedOut = true;
    return {
      stops: this.stopsFor(machine),
      messages: messages.map(({ id, session, text }) => ({ id, session, text })),
    };
  }
}
