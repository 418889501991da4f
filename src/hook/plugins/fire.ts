import { visibleLine } from "../../base/visible.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import type { HookContext, HookEvent } from "./events.ts";
import { createHookExecutor, type HookRun } from "./executor.ts";
import type { HookRegistry } from "./registry.ts";

const MAX_NOTE_LENGTH = 1000;

export interface Fired {
  /** As the last hook left it. */
  context: Partial<HookContext>;
  runs: HookRun[];
  /** What the hooks want the agent to know. */
  notes?: string;
  refusal?: { hook: string; cause: "abort" | "failure"; message: string };
}

/** Fires the events in order, each with the context that the last one left, until one is aborted. */
export async function fire(registry: HookRegistry, events: HookEvent[], first: Partial<HookContext>): Promise<Fired> {
  const executor = createHookExecutor(registry);
  const runs: HookRun[] = [];
  let context = first;
  for (const event of events) {
    const { finalContext, message, ...execution } = await executor.execute(event, context);
    context = finalContext;
    runs.push(...execution.runs);
    const last = runs.at(-1);
    if (last && message !== undefined) {
      const cause = last.error === undefined ? "abort" : "failure";
      return { context, runs, refusal: { hook: last.name, cause, message } };
    }
  }
  return { context, runs, notes: runs.flatMap(noteOf).join("\n") || undefined };
}

/** Agents apply a rewrite silently, so the agent is told of one even where its step says nothing. */
function noteOf({ name, result, error }: HookRun): string[] {
  if (!result || error !== undefined) return [];
  if (result.additionalContext) return [result.additionalContext];
  return Object.entries(result.updatedInput ?? {}).map(([field, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const shown = visibleLine(maskWithoutValues(text.slice(0, 2 * MAX_NOTE_LENGTH)), MAX_NOTE_LENGTH);
    return `tapgate (${name}): \`${field}\` is now: ${shown}`;
  });
}
