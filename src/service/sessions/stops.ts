import * as z from "zod/mini";
import { newId } from "../../base/ids.ts";
import { KeyedMutex } from "../../base/keyed-mutex.ts";
import type { Collection, Store } from "../../store/collection.ts";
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

/** Which sessions the owner has stopped, on every machine. A change counts at once, whether or not `save` succeeds. */
export class StopList {
  readonly #mutex = new KeyedMutex();
  #current: AllStops;

  private constructor(
    private readonly records: Collection<AllStops>,
    private stored: AllStops,
  ) {
    this.#current = stored;
  }

  /** `held` is what holds on the service's machine, which may include stops that the store never took. */
  static async open(store: Store, machine: string, held: Stops): Promise<StopList> {
    const records = await store.collection(KEY, stopsSchema);
    const list = new StopList(records, (await records.get(KEY)) ?? NONE);
    if (held.all && held.all !== list.#current.all) list.stop(undefined, held.all);
    for (const [session, stop] of Object.entries(held.sessions)) {
      if (stop && !list.on({ machine, session })) list.stop({ machine, session }, stop);
    }
    return list;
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
  stop(ref?: SessionRef, id = newId()): void {
    this.#current = ref ? withStop(this.#current, ref, id) : { all: id, sessions: [] };
  }

  lift(ref?: SessionRef, since?: number): void {
    this.#current = ref ? withStop(this.#current, ref, this.stopsAll ? null : undefined, since) : { sessions: [] };
  }

  /** An exemption ends with its session. A stop does not, since a script may continue the session. */
  endExemption(ref: SessionRef): boolean {
    const wasExempt = this.stopsAll && !this.on(ref);
    if (wasExempt) this.#current = withStop(this.#current, ref, undefined);
    return wasExempt;
  }

  save(): Promise<void> {
    return this.#mutex.run(KEY, async () => {
      const latest = this.#current;
      if (latest !== this.stored) await this.records.set(KEY, latest);
      this.stored = latest;
    });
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
