import { resolve } from "node:path";
import type { Env } from "../../agents/agent.ts";
import type { Home } from "../../base/config/home.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { within } from "../../base/time-limit.ts";
import { HookEvent, type HookHandler, type HookResult } from "./events.ts";
import { startPluginChild } from "./plugin-child.ts";
import { hookResult, type PluginHook } from "./plugin-messages.ts";
import type { HookRegistry } from "./registry.ts";

const LOAD_LIMIT_MS = 5000;
const SHUTDOWN_LIMIT_MS = 1000;

const { Startup, PreToolUse, PreCommand, PreRead, PreWrite, PreAgentSpawn } = HookEvent;
/** On any other event there is nothing to block, so a plugin must not keep the others from hearing of it. */
const BLOCKING_EVENTS: HookEvent[] = [Startup, PreToolUse, PreCommand, PreRead, PreWrite, PreAgentSpawn];

interface PluginOptions {
  registry: HookRegistry;
  home: Home;
  /** Relative to the home. */
  paths: string[];
  env: Env;
  /** No handler may run for longer, whatever its own limit. */
  timeLeft(): number;
}

/** Registers each plugin's hooks, in the order of `paths`. Where one fails to load, none stays. */
export async function loadPlugins(options: PluginOptions): Promise<{ shutdown(): Promise<void> }> {
  const { home, paths } = options;
  const plugins = paths.map((path) => startPlugin(resolve(home.dir, path), options));
  const shutdown = async () => void (await Promise.all(plugins.map((plugin) => plugin.shutdown())));
  try {
    await Promise.all(plugins.map((plugin) => plugin.load()));
  } catch (error) {
    await shutdown();
    throw new UserError(`${messageOf(error)}. Mend it, or take it out of "plugins" in ${home.config}.`);
  }
  for (const plugin of plugins) plugin.join();
  return { shutdown };
}

function startPlugin(path: string, { registry, env, timeLeft }: PluginOptions) {
  /** The id of each hook's stand-in in the registry, by its id in the plugin's process. */
  const standIns = new Map<string, string>();
  let name: string | undefined;
  let hooks: PluginHook[] = [];
  let joined = false;

  const child = startPluginChild(env, (current) => {
    hooks = current;
    if (joined) mirror();
  });

  function mirror(): void {
    for (const [id, standIn] of standIns) if (!hooks.some((hook) => hook.id === id)) registry.unregister(standIn);
    for (const { id, event, priority, ...options } of hooks.filter((hook) => !standIns.has(hook.id))) {
      const mayBlock = BLOCKING_EVENTS.includes(event);
      const handler: HookHandler = async (context) => {
        const running = child.call({ do: "run", hook: id, context });
        const result = checked(await within(Math.max(1, Math.round(timeLeft())), running));
        return mayBlock ? result : { ...result, abort: false };
      };
      const settings = { ...options, source: `plugin:${name}`, continueOnError: options.continueOnError || !mayBlock };
      standIns.set(id, registry.register(event, handler, priority, settings));
    }
  }

  async function initialize(): Promise<void> {
    name = String(await child.call({ do: "import", path }));
    await child.call({ do: "initialize" });
  }

  return {
    load: () =>
      within(LOAD_LIMIT_MS, initialize()).catch((error) => {
        const cause = messageOf(error).replace(/ imported from .*|\.$/s, "");
        throw new Error(`The plugin ${name ? `${name} (${path})` : path} failed to load: ${cause}`);
      }),
    join() {
      joined = true;
      mirror();
    },
    async shutdown() {
      // The answer is settled by now, and a plugin's failure to tidy up does not change it.
      if (name) await within(SHUTDOWN_LIMIT_MS, child.call({ do: "shutdown" })).catch(() => {});
      await child.stop();
      hooks = [];
      mirror();
    },
  };
}

function checked(value: unknown): HookResult {
  const { data, error } = hookResult.safeParse(value);
  if (data) return data;
  const field = error?.issues[0]?.path.join(".");
  throw new Error(field ? `its result has no valid \`${field}\`` : "it returned no `{ success }` result");
}
