import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { PRESENCES, type Presence } from "../../base/config/config.ts";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import type { Store } from "../../store/collection.ts";
import { StoredMap } from "../../store/stored-map.ts";

const PAUSE = "pause";
const presenceKey = (machine: string) => `desk:${machine}`;

/** What the owner has switched in chat: the pause, and where they are for each machine. It outlasts a restart. */
export class Switches {
  private constructor(
    private readonly values: StoredMap<true | Presence>,
    private readonly home: Home,
    private readonly usualPresence: () => Presence,
  ) {}

  static async open(store: Store, home: Home, usualPresence: () => Presence): Promise<Switches> {
    const values = await StoredMap.open(store, "switches", z.union([z.literal(true), z.enum(PRESENCES)]));
    const switches = new Switches(values, home, usualPresence);
    switches.#markPause();
    return switches;
  }

  get paused(): boolean {
    return this.values.get(PAUSE) === true;
  }

  async setPaused(paused: boolean): Promise<void> {
    await this.values.set(PAUSE, paused || undefined);
    this.#markPause();
  }

  /** The hook leaves no call to the agent during a pause, and must know of one while the service is down too. */
  #markPause(): void {
    if (this.paused) writePrivateFile(this.home.paused, "");
    else rmSync(this.home.paused, { force: true });
  }

  presence(machine: string): Presence {
    const chosen = this.values.get(presenceKey(machine));
    return typeof chosen === "string" ? chosen : this.usualPresence();
  }

  async setPresence(machine: string, presence: Presence): Promise<void> {
    await this.values.set(presenceKey(machine), presence);
  }
}
