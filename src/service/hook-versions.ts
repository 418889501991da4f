import { statSync } from "node:fs";
import type { Home } from "../base/config/home.ts";
import { VERSION } from "../base/version.ts";
import { FIRST_VERSION, versionWarning } from "../wire/versions.ts";
import type { Caller } from "./callers.ts";

/** A machine that was retired is forgotten in the end. */
const REMEMBERED_MS = 7 * 24 * 3600_000;

/** The version of the hook that last wrote from each machine. */
export class HookVersions {
  readonly #latest = new Map<string, { version: string; at: number; isLocal: boolean }>();

  constructor(private readonly home: Home) {}

  note({ machine, isLocal }: Caller, version = FIRST_VERSION): void {
    if (/^\d[\w.+-]{0,30}$/.test(version)) this.#latest.set(machine, { version, at: Date.now(), isLocal });
  }

  warnings(): string[] {
    // What this machine's hook said before the last `install` no longer holds.
    const installedAt = statSync(this.home.hook, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const warnings = [...this.#latest]
      .filter(([, { at, isLocal }]) => Date.now() - at < REMEMBERED_MS && !(isLocal && at < installedAt))
      .flatMap(([machine, { version }]) => versionWarning(VERSION, { name: `The hook on ${machine}`, version }));
    return [...new Set(warnings)];
  }
}
