import { statSync } from "node:fs";
import type { Home } from "../base/config/home.ts";
import { PROTOCOL } from "../wire/protocol.ts";
import type { Channels } from "./approvals/channels.ts";
import type { Caller } from "./callers.ts";
import { textView } from "./view/blocks.ts";

/** A machine that was retired is forgotten in the end. */
const REMEMBERED_MS = 7 * 24 * 3600_000;

/** The machines whose hook speaks another protocol. The owner is told of each once. */
export class RefusedHooks {
  readonly #latest = new Map<string, { why: string; at: number; isLocal: boolean }>();
  readonly #told = new Set<string>();

  constructor(
    private readonly home: Home,
    private readonly channels: Channels,
  ) {}

  /** Why the caller is refused, if it is. */
  check({ machine, isLocal }: Caller, protocol: number): string | undefined {
    this.#latest.delete(machine);
    if (protocol === PROTOCOL) return undefined;
    const why =
      protocol > PROTOCOL
        ? `The hook on ${machine} is newer than the service, so whatever would ask there is blocked. Upgrade the service, and restart it.`
        : `The hook on ${machine} is older than the service, so whatever would ask there is blocked. Upgrade tapgate there, and run \`tapgate install\`.`;
    this.#latest.set(machine, { why, at: Date.now(), isLocal });
    if (!this.#told.has(why)) void this.channels.notify(textView(`⚠️ ${why}`));
    this.#told.add(why);
    return why;
  }

  warnings(): string[] {
    // What this machine's hook said before the last `install` no longer holds.
    const installedAt = statSync(this.home.hook, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return [...this.#latest.values()]
      .filter(({ at, isLocal }) => Date.now() - at < REMEMBERED_MS && !(isLocal && at < installedAt))
      .map(({ why }) => why);
  }
}
