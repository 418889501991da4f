import type { HookRegistry } from "./registry.ts";

/** The default export of a module that `plugins` in config.json names. */
export interface Plugin {
  name: string;
  version: string;
  initialize(host: { hookRegistry: HookRegistry }): void | Promise<void>;
  shutdown?(): void | Promise<void>;
}
