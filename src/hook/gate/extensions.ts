// The owner's rewrites and plugins.

import type { AgentEvent, ToolEvent } from "../../agents/agent.ts";
import type { Config } from "../../base/config/config.ts";
import { messageOf } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { findProject } from "../../policy/facts/project.ts";
import { contextOf, hookEventsOf } from "../plugins/contexts.ts";
import { type HookContext, HookEvent } from "../plugins/events.ts";
import { type Fired, fire } from "../plugins/fire.ts";
import { keepMetadata, takeMetadata } from "../plugins/metadata.ts";
import { createHookRegistry } from "../plugins/registry.ts";
import { registerRewrites } from "../rewrites/register.ts";
import type { Surroundings } from "./surroundings.ts";
import type { Trail } from "./trail.ts";

interface Extended extends Pick<Fired, "refusal" | "notes"> {
  asks: HookContext["asks"];
  /** The tool's whole new input, where a hook rewrote it. */
  updatedInput?: Record<string, unknown>;
  /** Saves what plugins noted, for the same call's later events. It returns a warning where that fails. */
  keepMetadata?(call: ToolEvent): string | undefined;
}

/** Passes an event through the one registry. Throws where a plugin fails to load. */
export async function runExtensions(
  event: AgentEvent,
  config: Config,
  surroundings: Surroundings,
  trail: Trail,
): Promise<Extended> {
  const { home, clock, mask, recorder } = surroundings;
  const hasPlugins = config.plugins.length > 0;
  if (!hasPlugins && (config.rewrites.length === 0 || event.type !== "before-tool")) return { asks: [] };

  async function reportStart(fault?: string): Promise<void> {
    if (hasPlugins) await recorder.record({ type: "plugin-start", id: newId(), fault: fault && mask.text(fault) });
  }
  const { registry, shutdown } = await loadExtensions(config, event, surroundings).catch(async (error: unknown) => {
    await reportStart(messageOf(error));
    throw error;
  });
  try {
    const session = { id: event.session, project: findProject(event.startDir) ?? event.startDir };
    const startup = await fire(registry, [HookEvent.Startup], { session, timestamp: clock.now() });
    trail.add(startup.runs);
    await reportStart(startup.refusal?.message);
    if (startup.refusal) return { asks: [], refusal: { ...startup.refusal, cause: "failure" } };

    const given = { ...contextOf(event), session, timestamp: clock.now(), metadata: takeMetadata(home, event) };
    const { context, runs, refusal, notes } = await fire(registry, hookEventsOf(event), given);
    trail.add(runs);
    return {
      refusal,
      notes: [startup.notes, notes].filter(Boolean).join("\n") || undefined,
      asks: context.asks ?? [],
      updatedInput: runs.some(({ result, error }) => result?.updatedInput && !error)
        ? context.tool?.parameters
        : undefined,
      keepMetadata: hasPlugins ? (call) => keepMetadata(home, call, context.metadata ?? {}) : undefined,
    };
  } finally {
    await shutdown();
  }
}

export async function loadExtensions(
  config: Config,
  { cwd, startDir }: Pick<AgentEvent, "cwd" | "startDir">,
  { home, env, timeLeft }: Pick<Surroundings, "home" | "env" | "timeLeft">,
) {
  const registry = createHookRegistry();
  if (config.rewrites.length > 0) registerRewrites({ registry, config, project: findProject(startDir), cwd });
  if (config.plugins.length === 0) return { registry, shutdown: async () => {} };
  const { loadPlugins } = await import("../plugins/load-plugins.ts");
  return { registry, ...(await loadPlugins({ registry, home, env, timeLeft, paths: config.plugins })) };
}
