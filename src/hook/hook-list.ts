import { loadConfig } from "../base/config/config.ts";
import type { Home } from "../base/config/home.ts";
import { loadExtensions } from "./gate/extensions.ts";
import { BUILT_IN, BUILT_IN_STEPS } from "./gate/trail.ts";
import { HookEvent, HookPriority } from "./plugins/events.ts";
import { listRegistered } from "./plugins/registered-rules.ts";

export type HookList = Awaited<ReturnType<typeof listHooks>>;

/** The hooks in the order they run, and the rules that agents registered. */
export async function listHooks(home: Home) {
  const place = { cwd: home.dir, startDir: home.dir };
  const caller = { home, env: process.env, timeLeft: () => Infinity };
  const { registry, shutdown } = await loadExtensions(loadConfig(home), place, caller);
  const hooks = Object.values(HookEvent).flatMap((event) => [
    ...builtIn(event, "first", HookPriority.Critical),
    ...registry.getHooks(event).map(({ name, source, priority }) => ({ name, source, event, priority })),
    ...builtIn(event, "last", HookPriority.Lowest),
  ]);
  await shutdown();
  return { hooks, registered: listRegistered(home) };
}

function builtIn(event: HookEvent, place: "first" | "last", priority: HookPriority) {
  return Object.entries(BUILT_IN_STEPS)
    .filter(([, step]) => step.place === place && step.events.some((each) => each === event))
    .map(([name]) => ({ name, source: BUILT_IN, event, priority }));
}
