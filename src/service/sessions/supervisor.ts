import type { Config } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { KeyedMutex } from "../../base/keyed-mutex.ts";
import { visibleLine } from "../../base/visible.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { activityOf } from "../../wire/courier/activity.ts";
import { deliverMessage } from "../../wire/courier/deliver.ts";
import { liveSessions } from "../../wire/courier/notes.ts";
import { drainSessionEvents } from "../../wire/courier/outbox.ts";
import { applyStops } from "../../wire/courier/stops.ts";
import { summaryOf } from "../../wire/decision.ts";
import type { CourierReport, Delivery, SessionEvent, SessionSummary } from "../../wire/sessions.ts";
import type { Approvals } from "../approvals/approvals.ts";
import type { SessionRef } from "../approvals/channels.ts";
import { type ApprovalRequest, BY_STOP, isPermission } from "../approvals/request.ts";
import { Couriers } from "./couriers.ts";
import { byUrgency, summariseSession } from "./present.ts";
import { isMidTurn, sessionKey } from "./session.ts";
import type { Sessions } from "./sessions.ts";
import type { StopList } from "./stops.ts";

const SENT: Delivery[] = ["delivered", "queued", "unknown"];

interface SupervisorDependencies {
  home: Home;
  /** The service's own machine, whose sessions need no courier. */
  localMachine: string;
  sessions: Sessions;
  stops: StopList;
  approvals: Pick<Approvals, "pending" | "endAll">;
  config(): Pick<Config, "relay">;
  recordNotice(message: string): void;
}

/** What the owner does to sessions, on whichever machine they run: list, stop and tell them. */
export class Supervisor {
  readonly couriers = new Couriers((machine) => this.deps.stops.forMachine(machine));
  readonly #mutex = new KeyedMutex();

  constructor(private readonly deps: SupervisorDependencies) {}

  /** Those that need the owner first. */
  list(): SessionSummary[] {
    const { sessions, stops } = this.deps;
    const withCards = this.#withCards();
    const summaries = sessions.list().map((session) => {
      return summariseSession(session, { hasCard: withCards.has(sessionKey(session)), isStopped: !!stops.on(session) });
    });
    return summaries.sort(byUrgency);
  }

  stateOf(ref: SessionRef): SessionSummary["state"] | undefined {
    return this.list().find((each) => sessionKey(each) === sessionKey(ref))?.state;
  }

  async take(event: SessionEvent, machine: string): Promise<void> {
    const { sessions, stops } = this.deps;
    const ref = { machine, session: event.session };
    if (event.lifted && event.lifted === stops.on(ref)) await this.resume(ref, "A prompt at the terminal");
    if (event.event === "ended" && (await stops.forget(ref))) this.spreadStops();
    sessions.take(event, machine);
  }

  /** Reads what this machine's hooks have left. */
  catchUp(): Promise<void> {
    const { home, localMachine } = this.deps;
    return this.#mutex.run("events", () => drainSessionEvents(home, (event) => this.take(event, localMachine)));
  }

  /** Finds the sessions whose agent, or whose machine, has vanished. */
  async checkLiveness(): Promise<void> {
    const { home, localMachine, sessions } = this.deps;
    const live = await liveSessions(home);
    // An agent that has just ended may have said so.
    await this.catchUp();
    this.setLive(localMachine, { live, activity: activityOf(home, live) });
    for (const machine of new Set(sessions.list().map((each) => each.machine))) {
      if (machine !== localMachine && this.couriers.isSilent(machine)) sessions.setLive(machine, { live: [] });
    }
  }

  /** Takes a machine's word on its agents. One that waits for a card's answer is not waiting unseen. */
  setLive(machine: string, { live, activity = {} }: Pick<CourierReport, "live" | "activity">): void {
    const withCards = this.#withCards();
    const withoutCard = Object.entries(activity).filter(
      ([session, says]) => says !== "waiting" || !withCards.has(sessionKey({ machine, session })),
    );
    this.deps.sessions.setLive(machine, { live, activity: Object.fromEntries(withoutCard) });
  }

  /** Takes note of what the end of a request says about its session. */
  followRequest(request: ApprovalRequest): void {
    const { sessions } = this.deps;
    const outcome = request.settlement?.outcome;
    if (outcome === "approved" || outcome === "denied") sessions.forgetTyping(request);
    // A question or a plan stays open at the terminal, as its card says.
    if (outcome === "expired" && !isPermission(request)) sessions.setWaiting(request, true);
  }

  /** Halts one session or all at their next tool call. Resolves with the number of requests that it denied. */
  async stop(ref: SessionRef | undefined, by: string): Promise<number> {
    const { stops, approvals, recordNotice } = this.deps;
    await stops.stop(ref);
    this.spreadStops();
    recordNotice(`${by} stopped ${describeRef(ref)}`);
    const isStopped = (request: ApprovalRequest) => !ref || sessionKey(request) === sessionKey(ref);
    return approvals.endAll(isStopped, { outcome: "denied", by, ...BY_STOP });
  }

  async resume(ref: SessionRef | undefined, by: string): Promise<void> {
    await this.deps.stops.lift(ref);
    this.spreadStops();
    this.deps.recordNotice(`${by} lifted the stop on ${describeRef(ref)}`);
  }

  spreadStops(): void {
    const { home, localMachine, stops } = this.deps;
    applyStops(home, stops.forMachine(localMachine));
    this.couriers.wake();
  }

  /** Passes the owner's words on, once and in order. Once sent, they lift the session's stop. */
  tell(ref: SessionRef, words: string, by: string): Promise<Delivery> {
    const { home, localMachine, sessions, stops, config, recordNotice } = this.deps;
    const text = maskWithoutValues(words);
    return this.#mutex.run(sessionKey(ref), async () => {
      if (!config().relay.includes("replies")) return "switched-off";
      await this.catchUp();
      const gone = sessions.find(ref)?.gone;
      const isLocal = ref.machine === localMachine;
      if (gone && !isLocal) return gone === "lost" ? "unreachable" : gone;
      const wasStopped = stops.on(ref) !== undefined;
      if (wasStopped) await this.resume(ref, by);
      let isSent = false;
      try {
        const delivery = await (isLocal ? deliverMessage(home, ref.session, text) : this.couriers.send(ref, text));
        isSent = SENT.includes(delivery);
        recordNotice(`${by} wrote to ${describeRef(ref)} (${delivery}): ${text}`);
        return delivery;
      } finally {
        // The words may have been the very condition on which it was to go on.
        if (wasStopped && !isSent) await this.stop(ref, by);
      }
    });
  }

  /** After a late approval. Undefined where the agent is busy, or not known to be there. */
  async askToRetry(request: ApprovalRequest, by: string): Promise<Delivery | undefined> {
    await this.catchUp();
    const session = this.deps.sessions.find(request);
    if (!session || session.gone || isMidTurn(session) || this.deps.stops.on(request)) return undefined;
    const what = JSON.stringify(visibleLine(summaryOf(request), 200));
    const words = `I have now approved the request that expired: ${what}. Retry it, exactly as it was.`;
    return this.tell(request, words, by);
  }

  #withCards(): Set<string> {
    return new Set(this.deps.approvals.pending().map(sessionKey));
  }
}

function describeRef(ref: SessionRef | undefined): string {
  return ref ? `session ${ref.session} on ${ref.machine}` : "every session";
}
