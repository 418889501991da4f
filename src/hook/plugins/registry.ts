import { HookEvent, type HookHandler, HookPriority } from "./events.ts";

const DEFAULT_TIMEOUT_MS = 5000;
const PRIORITIES: string[] = Object.values(HookPriority);

export interface HookOptions {
  name?: string;
  /** Who registered it. Hooks are cleared by source. */
  source?: string;
  timeoutMs?: number;
  /** A throw, a timeout or `success: false` is counted but does not abort. */
  continueOnError?: boolean;
  /** Runs after every priority. It has no effect for a plugin, which always runs before the gate's verdict. */
  closing?: boolean;
}

export interface HookStats {
  id: string;
  name: string;
  source: string;
  event: HookEvent;
  priority: HookPriority;
  executions: number;
  failures: number;
  /** Milliseconds. */
  totalExecutionTime: number;
}

export interface Hook extends Required<HookOptions>, HookStats {
  handler: HookHandler;
}

export interface HookRegistry {
  /** Returns the id that `unregister` takes. */
  register(event: HookEvent, handler: HookHandler, priority?: HookPriority, options?: HookOptions): string;
  unregister(id: string): boolean;
  /** Removes the hooks of one source; by default, those that were registered without one. */
  unregisterAll(source?: string): void;
  /** In the order they run. */
  getHooks(event: HookEvent): Hook[];
  getStats(): HookStats[];
}

export function createHookRegistry(): HookRegistry {
  const hooks = new Map<string, Hook>();
  let registered = 0;
  const rank = (hook: Hook) => (hook.closing ? PRIORITIES.length : PRIORITIES.indexOf(hook.priority));

  return {
    register(event, handler, priority = HookPriority.Normal, options = {}) {
      // A hook on a misspelt event would never run, and look just like one that lets everything pass.
      expectOneOf("event", event, Object.keys(HookEvent));
      expectOneOf("priority", priority, PRIORITIES);
      if (typeof handler !== "function") throw new TypeError(`The handler for ${event} must be a function.`);
      const id = `hook-${++registered}`;
      hooks.set(id, {
        id,
        event,
        handler,
        priority,
        name: options.name ?? (handler.name || id),
        source: options.source ?? "user",
        timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
        continueOnError: options.continueOnError ?? false,
        closing: options.closing ?? false,
        executions: 0,
        failures: 0,
        totalExecutionTime: 0,
      });
      return id;
    },
    unregister: (id) => hooks.delete(id),
    unregisterAll(source = "user") {
      for (const hook of hooks.values()) if (hook.source === source) hooks.delete(hook.id);
    },
    getHooks: (event) => [...hooks.values()].filter((hook) => hook.event === event).sort((a, b) => rank(a) - rank(b)),
    getStats: () => [...hooks.values()].map(({ handler, timeoutMs, continueOnError, closing, ...stats }) => stats),
  };
}

function expectOneOf(what: string, value: string, known: string[]): void {
  if (!known.includes(value)) throw new TypeError(`Unknown hook ${what} "${value}". Use one of: ${known.join(", ")}.`);
}

/** The default export of a module that `plugins` in config.json names. */
export interface Plugin {
  name: string;
  version: string;
  initialize(gate: { hookRegistry: HookRegistry }): void | Promise<void>;
  shutdown?(): void | Promise<void>;
}
