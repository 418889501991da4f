import type { Config } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { KeyedMutex } from "../../base/keyed-mutex.ts";
import { visibleLine } from "../../base/visible.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { reportOn } from "../../wire/courier/courier.ts";
import type { MachineReport, SentFile } from "../../wire/courier/orders.ts";
import { holdsAny } from "../../wire/courier/stops.ts";
import { summaryOf } from "../../wire/decision.ts";
import type { Delivery, SessionEvent, SessionSummary } from "../../wire/sessions.ts";
import type { Approvals } from "../approvals/approvals.ts";
import type { Channels, SessionRef } from "../approvals/channels.ts";
import { type ApprovalRequest, BY_STOP, isPermission } from "../approvals/request.ts";
import type { ConfigWatch } from "../config-watch.ts";
import type { Machines } from "../machines.ts";
import { textView } from "../view/blocks.ts";
import { Couriers } from "./couriers.ts";
import { byUrgency, summariseSession } from "./present.ts";
import { type Session, sessionKey } from "./session.ts";
import type { Sessions } from "./sessions.ts";
import { beginsWithStop } from "./stop-words.ts";
import type { StopList } from "./stops.ts";

const SENT: Delivery[] = ["delivered", "queued", "unknown"];

interface SupervisorDependencies {
  home: Home;
  localMachine: string;
  sessions: Sessions;
  stops: StopList;
  approvals: Pick<Approvals, "pending" | "endAll">;
  machines: Pick<Machines, "list">;
  channels: Pick<Channels, "notify">;
  config(): Pick<Config, "relay">;
  configWatch: ConfigWatch;
  catchUp(): Promise<void>;
  recordNotice(message: string): void;
  report(error: unknown): void;
}

export interface StopResult {
  /** The number of requests that it denied. */
  denied: number;
  /** The machines on which it is known to hold, and the others that it is meant for. */
  confirmed: string[];
  unconfirmed: string[];
  isStored: boolean;
}

/** What the owner does to sessions, on whichever machine they run: list, stop and tell them. */
export class Supervisor {
  readonly couriers: Couriers;
  readonly #mutex = new KeyedMutex();
  /** The machines of which the owner was told that a stop may not hold there. */
  readonly #unconfirmed = new Set<string>();

  constructor(private readonly deps: SupervisorDependencies) {
    this.couriers = new Couriers(deps.home, deps.localMachine, (machine) => deps.stops.forMachine(machine));
  }

  /** Those that need the owner first. Of those that are gone, only the latest. */
  list(): SessionSummary[] {
    const withCards = this.#withCards();
    const summaries = this.deps.sessions.recent().map((session) => this.#summarise(session, withCards));
    return summaries.sort(byUrgency);
  }

  stateOf(ref: SessionRef): SessionSummary["state"] | undefined {
    const session = this.deps.sessions.find(ref);
    return session && this.#summarise(session, this.#withCards()).state;
  }

  async take(event: SessionEvent, machine: string): Promise<void> {
    const { sessions, stops } = this.deps;
    const ref = { machine, session: event.session };
    this.couriers.heardFrom(machine);
    if (event.lifted && event.lifted === stops.on(ref)) await this.resume(ref, "A prompt at the terminal", event.at);
    if (event.event === "ended" && stops.endExemption(ref)) await this.#spread();
    sessions.take(event, machine);
  }

  /** Reads what this machine's hooks have left. */
  catchUp(): Promise<void> {
    return this.deps.catchUp();
  }

  /** Takes the report of the service's own machine, and gives up on the sessions of those that have gone silent. */
  async checkMachines(): Promise<void> {
    const { home, localMachine, sessions } = this.deps;
    const report = await reportOn(home);
    // An agent that has just ended may have said so.
    await this.catchUp();
    this.takeReport(localMachine, report);
    for (const machine of new Set(sessions.current().map((each) => each.machine))) {
      if (this.couriers.isSilent(machine)) sessions.setLive(machine, { live: [], activity: {} });
    }
    if (this.couriers.hasOldStops(localMachine, report)) await this.couriers.spreadStops();
    await this.deps.stops.save();
  }

  /** Takes a machine's word on its agents. One that waits for a card's answer is not waiting unseen. */
  takeReport(machine: string, report: MachineReport): void {
    const withCards = this.#withCards();
    const withoutCard = Object.entries(report.activity).filter(
      ([session, says]) => says !== "waiting" || !withCards.has(sessionKey({ machine, session })),
    );
    this.couriers.heardFrom(machine);
    if (!this.couriers.hasOldStops(machine, report) && this.#unconfirmed.delete(machine) && holdsAny(report.stops)) {
      void this.deps.channels.notify({ ...textView(`⏹ The stop now holds on ${machine} too.`), silent: true });
    }
    this.deps.configWatch.takeReport(machine, report);
    this.deps.sessions.setLive(machine, { live: report.live, activity: Object.fromEntries(withoutCard) });
  }

  /** Takes note of what the end of a request says about its session. */
  followRequest(request: ApprovalRequest): void {
    const { sessions } = this.deps;
    const outcome = request.settlement?.outcome;
    if (outcome === "approved" || outcome === "denied") sessions.forgetTyping(request);
    // A question or a plan stays open at the terminal, as its card says.
    if (outcome === "expired" && !isPermission(request)) sessions.setWaiting(request, true);
  }

  /** Halts one session or all at their next tool call. It takes hold first, so that no fault of the store delays it. */
  async stop(ref: SessionRef | undefined, by: string): Promise<StopResult> {
    const { stops, approvals, recordNotice } = this.deps;
    stops.stop(ref);
    const isStopped = (request: ApprovalRequest) => !ref || sessionKey(request) === sessionKey(ref);
    const [isStored, denied, reach] = await Promise.all([
      this.#spread(),
      approvals.endAll(isStopped, { outcome: "denied", by, ...BY_STOP }),
      this.#confirm(ref),
    ]);
    recordNotice(`${by} stopped ${describeRef(ref)}`);
    return { denied, isStored, ...reach };
  }

  async resume(ref: SessionRef | undefined, by: string, since = ref && this.deps.sessions.find(ref)?.changedAt) {
    this.deps.stops.lift(ref, since);
    await this.#spread();
    this.deps.recordNotice(`${by} lifted the stop on ${describeRef(ref)}`);
  }

  /** Passes the owner's words on, once and in order. Once sent, they lift the stop that held when they were written. */
  tell(ref: SessionRef, words: string, by: string, fetchFile?: () => Promise<SentFile>): Promise<Delivery> {
    const { localMachine, sessions, stops, config, recordNotice } = this.deps;
    const liftable = beginsWithStop(words) ? undefined : stops.on(ref);
    const text = maskWithoutValues(words);
    return this.#mutex.run(sessionKey(ref), async () => {
      if (!config().relay.includes("replies")) return "switched-off";
      await this.catchUp();
      const gone = sessions.find(ref)?.gone;
      if (gone === "lost") return ref.machine === localMachine ? "ended" : "unreachable";
      if (gone) return gone;
      // Fetched in its turn, so that later words do not overtake it.
      const file = await fetchFile?.();
      const wasStopped = stops.on(ref) !== undefined;
      if (wasStopped && stops.on(ref) !== liftable) return "stopped";
      if (wasStopped) await this.resume(ref, by);
      let isSent = false;
      try {
        const outcome = await this.couriers.send(ref.machine, { type: "message", session: ref.session, text, file });
        if (outcome.state === "failed") throw new Error(outcome.cause);
        const delivery = outcome.state === "done" ? outcome.result : outcome.state;
        isSent = SENT.includes(delivery);
        recordNotice(`${by} ${file ? "sent a file" : "wrote"} to ${describeRef(ref)} (${delivery}): ${text}`);
        return delivery;
      } finally {
        // The words may have been the very condition on which it was to go on.
        if (wasStopped && !isSent) await this.stop(ref, by);
      }
    });
  }

  /** After a late approval. Undefined where the agent is stopped, or not known to be there. */
  async askToRetry(request: ApprovalRequest, by: string): Promise<Delivery | undefined> {
    await this.catchUp();
    const session = this.deps.sessions.find(request);
    if (!session || session.gone || this.deps.stops.on(request)) return undefined;
    const what = JSON.stringify(visibleLine(summaryOf(request), 200));
    const fate = request.refusal === undefined ? "got no answer" : "your auto mode refused";
    const words = `I have now approved the request that ${fate}: ${what}. Retry it, exactly as it was.`;
    return this.tell(request, words, by);
  }

  /** Resolves with whether the stops are stored. `checkMachines` tries again whatever fails here. */
  async #spread(): Promise<boolean> {
    const { stops, report } = this.deps;
    await this.couriers.spreadStops().catch(report);
    return (await stops.save().then(() => true, report)) ?? false;
  }

  async #confirm(ref: SessionRef | undefined): Promise<Pick<StopResult, "confirmed" | "unconfirmed">> {
    const { localMachine, machines, sessions } = this.deps;
    const joined = async () => (await machines.list().catch(() => [])).map(({ name }) => name);
    const busy = sessions.current().map(({ machine }) => machine);
    const meant = ref ? [ref.machine] : [...new Set([localMachine, ...busy, ...(await joined())])];
    const holds = await Promise.all(meant.map((machine) => this.couriers.confirmStops(machine)));
    const unconfirmed = meant.filter((_, index) => !holds[index]);
    for (const machine of unconfirmed) this.#unconfirmed.add(machine);
    return { confirmed: meant.filter((_, index) => holds[index]), unconfirmed };
  }

  #summarise(session: Session, withCards: Set<string>): SessionSummary {
    const isStopped = this.deps.stops.on(session) !== undefined;
    return summariseSession(session, { hasCard: withCards.has(sessionKey(session)), isStopped });
  }

  #withCards(): Set<string> {
    return new Set(this.deps.approvals.pending().map(sessionKey));
  }
}

function describeRef(ref: SessionRef | undefined): string {
  return ref ? `session ${ref.session} on ${ref.machine}` : "every session";
}
