import type { Clock } from "../../base/clock.ts";
import type { Config } from "../../base/config/config.ts";
import { type Collection, readAll, type Store } from "../../store/collection.ts";
import type { MachineReport } from "../../wire/courier/orders.ts";
import type { SessionEvent } from "../../wire/sessions.ts";
import type { Channels, SessionRef } from "../approvals/channels.ts";
import { type Doings, presentSession } from "./present.ts";
import { afterEvent, hasWorkLeft, isMidTurn, type Session, sessionKey, sessionSchema } from "./session.ts";

/** Someone who typed at a terminal this recently is probably still there. */
const AT_TERMINAL_MS = 3 * 60_000;
/** A dev server never ends, so a turn that waits for background tasks is told of after this long. */
const BACKGROUND_WAIT_MS = 5 * 60_000;
/** Time for a dialog's own card or notice to come, which says more than that the agent waits. */
const UNEXPLAINED_WAIT_MS = 10_000;
/** A session's latest event can overtake its machine's list of live sessions. */
const LIST_LAG_MS = 2000;
const GONE_KEPT_MS = 24 * 3600_000;
const GONE_LISTED = 20;
/** Where one of these has changed since a notice, there is another to send. */
const NEWS = ["turn", "turnStartedAt", "ranMs", "lastText"] as const;

interface SessionsDependencies {
  channels: Channels;
  clock: Clock;
  config(): Pick<Config, "deskGraceSeconds" | "relay">;
  doingsOf?(session: Session): Promise<Doings>;
  report(error: unknown): void;
}

/** What each agent session is doing, and the notices of how its turns end. */
export class Sessions {
  /** Those that are not gone, or have yet to be told of. Regular work looks at no others. */
  readonly #current = new Map<string, Session>();
  readonly #latestGone = new Map<string, Session>();
  readonly #unsaved = new Set<string>();
  #saving?: Promise<void>;
  /** When each session's latest event arrived, by `clock.elapsed`. */
  readonly #heardAt = new Map<string, number>();
  readonly #beingTold = new Set<string>();

  private constructor(
    private readonly records: Collection<Session>,
    private readonly sessions: Map<string, Session>,
    private readonly deps: SessionsDependencies,
  ) {
    for (const session of this.list().sort((a, b) => a.changedAt - b.changedAt)) this.#index(session);
  }

  static async open(store: Store, deps: SessionsDependencies): Promise<Sessions> {
    const records = await store.collection("sessions", sessionSchema);
    return new Sessions(records, await readAll(records), deps);
  }

  list(): Session[] {
    return [...this.sessions.values()];
  }

  current(): Session[] {
    return [...this.#current.values()];
  }

  /** The current ones, and the latest of the rest. */
  recent(): Session[] {
    return [...this.#current.values(), ...this.#latestGone.values()];
  }

  /** Resolves once the store has been given every change. */
  async saved(): Promise<void> {
    await this.#saving;
  }

  find(ref: SessionRef): Session | undefined {
    return this.sessions.get(sessionKey(ref));
  }

  typedRecently(ref: SessionRef): boolean {
    const typedAt = this.find(ref)?.typedAt;
    return typedAt !== undefined && Math.abs(this.deps.clock.now() - typedAt) < AT_TERMINAL_MS;
  }

  /** Whoever answers a session's card is not answering at its terminal, however lately they typed there. */
  forgetTyping(ref: SessionRef): void {
    const session = this.find(ref);
    if (session?.typedAt !== undefined) this.#save({ ...session, typedAt: undefined });
  }

  take(event: SessionEvent, machine: string): void {
    const ref = { machine, session: event.session };
    const before = this.find(ref);
    const after = afterEvent(before, event, machine);
    // A restart may repeat an event.
    if (before?.changedAt === after.changedAt && before.turn === after.turn && before.gone === after.gone) return;
    this.#heardAt.set(sessionKey(ref), this.deps.clock.elapsed());
    this.#save(after);
  }

  /** The owner has been told that it waits at a prompt of its own that has no card, or it has moved on from one. */
  setWaiting(ref: SessionRef, waits: boolean): void {
    const session = this.find(ref);
    const turn = waits ? "waiting" : "working";
    if (!session || session.gone || !isMidTurn(session)) return;
    if (session.turn !== turn || session.untold) this.#save({ ...session, turn, untold: false });
  }

  /** Takes a machine's word on which of its agents still run, and what they are doing. */
  setLive(machine: string, { live, activity }: Pick<MachineReport, "live" | "activity">): void {
    const running = new Set(live.flatMap((session) => this.find({ machine, session }) ?? []));
    for (const session of new Set([...running, ...this.current().filter((each) => each.machine === machine)])) {
      const runs = running.has(session);
      const isQuiet = this.#quietFor(session) > LIST_LAG_MS;
      const says = activity[session.session];
      if (runs && session.gone === "lost") {
        this.#save({ ...session, gone: undefined, untold: session.untold && !isMidTurn(session) });
      } else if (!runs && !session.gone && isQuiet) {
        this.#save({ ...session, gone: "lost", untold: session.untold || hasWorkLeft(session) });
      } else if (says === "idle" && isMidTurn(session) && isQuiet) {
        this.#save({ ...session, turn: "idle", untold: false });
      } else if (says === "waiting" && session.turn === "working") {
        // Its hook may have found the service down.
        this.#heardAt.set(sessionKey(session), this.deps.clock.elapsed());
        this.#save({ ...session, turn: "waiting", untold: true });
      } else if (says === "busy") {
        this.setWaiting(session, false);
      }
    }
  }

  /** Sends the notices that have become due. */
  tellDue(): void {
    for (const [key, session] of this.#current) {
      if (!session.untold || this.#beingTold.has(key) || this.#quietFor(session) < this.#delayFor(session)) continue;
      this.#beingTold.add(key);
      void this.#tell(session).finally(() => this.#beingTold.delete(key));
    }
  }

  prune(now: number): void {
    for (const [key, { gone, changedAt }] of this.sessions) {
      if (!gone || now - changedAt < GONE_KEPT_MS) continue;
      this.sessions.delete(key);
      this.#heardAt.delete(key);
      this.#current.delete(key);
      this.#latestGone.delete(key);
      this.#store(key);
    }
  }

  /** It stays untold until the notice is out, so a restart in between sends it again. */
  async #tell(told: Session): Promise<void> {
    const { channels, config, doingsOf } = this.deps;
    if (!told.muted && config().relay.includes("turns")) {
      await channels.notify(presentSession(told, doingsOf && (await doingsOf(told))));
    }
    const latest = this.find(told);
    if (latest && NEWS.every((field) => latest[field] === told[field])) this.#save({ ...latest, untold: false });
  }

  #delayFor({ turn, headless, gone }: Session): number {
    if (turn === "failed" || headless || gone) return 0;
    if (turn === "background") return BACKGROUND_WAIT_MS;
    const graceMs = this.deps.config().deskGraceSeconds * 1000;
    // The agent puts off its own notice while someone presses keys at the dialog.
    return turn === "waiting" ? graceMs + UNEXPLAINED_WAIT_MS : graceMs;
  }

  #quietFor(session: Session): number {
    const key = sessionKey(session);
    const now = this.deps.clock.elapsed();
    const heardAt = this.#heardAt.get(key) ?? now;
    this.#heardAt.set(key, heardAt);
    return now - heardAt;
  }

  /** These are facts rather than decisions, so they count whether or not the store takes them. */
  #save(session: Session): void {
    const key = sessionKey(session);
    this.sessions.set(key, session);
    this.#index(session);
    this.#store(key);
  }

  #index(session: Session): void {
    const key = sessionKey(session);
    const isCurrent = !session.gone || session.untold;
    (isCurrent ? this.#latestGone : this.#current).delete(key);
    (isCurrent ? this.#current : this.#latestGone).set(key, session);
    const [oldest = ""] = this.#latestGone.keys();
    if (this.#latestGone.size > GONE_LISTED) this.#latestGone.delete(oldest);
  }

  #store(key: string): void {
    this.#unsaved.add(key);
    this.#saving ??= this.#storeUnsaved();
  }

  /** One write at a time, so that a backlog of events never queues ahead of an answer. */
  async #storeUnsaved(): Promise<void> {
    for (const key of this.#unsaved) {
      this.#unsaved.delete(key);
      const session = this.sessions.get(key);
      await (session ? this.records.set(key, session) : this.records.delete(key)).catch(this.deps.report);
    }
    this.#saving = undefined;
  }
}
