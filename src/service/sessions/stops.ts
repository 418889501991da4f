import * as z from "zod/mini";
import { newId } from "../../base/ids.ts";
import type { Store } from "../../store/collection.ts";
import { StoredMap } from "../../store/stored-map.ts";
import type { Stops } from "../../wire/sessions.ts";
import type { SessionRef } from "../approvals/channels.ts";

const KEY = "stops";

const stopsSchema = z.object({
  all: z.optional(z.string()),
  /** A null stop exempts its session from `all`, from `since` by its machine's clock until it next ends. */
  sessions: z.array(
    z.object({ machine: z.string(), session: z.string(), stop: z.nullable(z.string()), since: z.optional(z.number()) }),
  ),
});
type AllStops = z.output<typeof stopsSchema>;

const NONE: AllStops = { sessions: [] };

const isSame = (a: SessionRef, b: SessionRef) => a.machine === b.machine && a.session === b.session;

/** Which sessions the owner has stopped, on every machine. It outlasts a restart. */
export class StopList {
  private constructor(private readonly stored: StoredMap<AllStops>) {}

  static async open(store: Store): Promise<StopList> {
    return new StopList(await StoredMap.open(store, KEY, stopsSchema));
  }

  get stopsAll(): boolean {
    return this.#current.all !== undefined;
  }

  /** The id of the stop that holds a session. */
  on(ref: SessionRef): string | undefined {
    const own = this.#current.sessions.find((each) => isSame(each, ref));
    return own ? (own.stop ?? undefined) : this.#current.all;
  }

  forMachine(machine: string): Stops {
    const { all, sessions } = this.#current;
    const there = sessions.filter((each) => each.machine === machine);
    const exempt = there.flatMap(({ session, since }) => (since === undefined ? [] : [[session, since] as const]));
    return {
      all,
      sessions: Object.fromEntries(there.map(({ session, stop }) => [session, stop])),
      exemptSince: exempt.length > 0 ? Object.fromEntries(exempt) : undefined,
    };
  }

  /** Without a session it stops all, those that have yet to start included. */
  stop(ref?: SessionRef): Promise<void> {
    return this.#change((stops) => (ref ? withStop(stops, ref, newId()) : { all: newId(), sessions: [] }));
  }

  lift(ref?: SessionRef, since?: number): Promise<void> {
    return this.#change((stops) =>
      ref ? withStop(stops, ref, stops.all === undefined ? undefined : null, since) : NONE,
    );
  }

  /** For a session that has ended. False where there was nothing to forget. */
  async forget(ref: SessionRef): Promise<boolean> {
    const isListed = this.#current.sessions.some((each) => isSame(each, ref));
    if (isListed) await this.#change((stops) => withStop(stops, ref, undefined));
    return isListed;
  }

  get #current(): AllStops {
    return this.stored.get(KEY) ?? NONE;
  }

  async #change(change: (stops: AllStops) => AllStops): Promise<void> {
    await this.stored.update(KEY, (stops = NONE) => change(stops));
  }
}

function withStop(
  { all, sessions }: AllStops,
  ref: SessionRef,
  stop: string | null | undefined,
  since?: number,
): AllStops {
  const others = sessions.filter((each) => !isSame(each, ref));
  return {
    all,
    sessions: stop === undefined ? others : [...others, { machine: ref.machine, session: ref.session, stop, since }],
  };
}
