import { EventEmitter } from "node:events";
import { systemClock } from "../../base/clock.ts";
import { within } from "../../base/time-limit.ts";
import type { HookContext, HookEvent, HookResult } from "./events.ts";
import type { Hook, HookRegistry } from "./registry.ts";

export interface BusEvents {
  "hooks:pre-execute": [{ event: HookEvent; hookCount: number }];
  "hooks:post-execute": [
    { event: HookEvent; aborted: boolean; hooksExecuted: number; hooksFailed: number; totalExecutionTime: number },
  ];
  "hooks:error": [{ event: HookEvent; hook: string; error: Error }];
}

export type EventBus = EventEmitter<BusEvents>;

export function createEventBus(): EventBus {
  return new EventEmitter<BusEvents>();
}

export interface HookRun {
  name: string;
  source: string;
  event: HookEvent;
  durationMs: number;
  result?: HookResult;
  /** Why the handler failed, if it did. */
  error?: string;
}

export interface Execution {
  aborted: boolean;
  /** Why it was aborted. */
  message?: string;
  finalContext: HookContext;
  hooksExecuted: number;
  hooksFailed: number;
  /** Milliseconds. */
  totalExecutionTime: number;
  runs: HookRun[];
}

export interface HookExecutor {
  execute(event: HookEvent, context?: Partial<HookContext>): Promise<Execution>;
}

export function createHookExecutor(registry: HookRegistry, bus?: EventBus): HookExecutor {
  return {
    async execute(event, given = {}) {
      const hooks = registry.getHooks(event);
      const runs: HookRun[] = [];
      let context: HookContext = {
        ...given,
        event,
        timestamp: given.timestamp ?? Date.now(),
        session: given.session ?? { id: "unknown" },
        metadata: given.metadata ?? {},
        asks: given.asks ?? [],
      };
      let message: string | undefined;
      bus?.emit("hooks:pre-execute", { event, hookCount: hooks.length });

      for (const hook of hooks) {
        const run = await runHook(hook, context, bus);
        runs.push(run);
        if (run.result?.abort) message = run.result.message || `Blocked by ${hook.name}.`;
        else if (run.error !== undefined && !hook.continueOnError) message = `${label(hook)} failed: ${run.error}`;
        else if (run.result && run.error === undefined) context = withResult(context, hook, run.result);
        if (message !== undefined) break;
      }

      const summary = {
        aborted: message !== undefined,
        hooksExecuted: runs.length,
        hooksFailed: runs.filter((run) => run.error !== undefined).length,
        totalExecutionTime: runs.reduce((sum, run) => sum + run.durationMs, 0),
      };
      bus?.emit("hooks:post-execute", { event, ...summary });
      return { ...summary, message, finalContext: context, runs };
    },
  };
}

async function runHook(hook: Hook, context: HookContext, bus?: EventBus): Promise<HookRun> {
  const { name, source, event } = hook;
  const run: HookRun = { name, source, event, durationMs: 0 };
  const started = systemClock.elapsed();
  try {
    const returned = hook.handler(context);
    run.result = returned instanceof Promise ? await within(hook.timeoutMs, returned) : returned;
    if (typeof run.result?.success !== "boolean") throw new Error("it returned no `{ success }` result");
    if (!run.result.success && !run.result.abort) throw new Error(run.result.message ?? "it reported no success");
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    run.error = error.message;
    hook.failures++;
    bus?.emit("hooks:error", { event, hook: name, error });
  }
  run.durationMs = systemClock.elapsed() - started;
  hook.executions++;
  hook.totalExecutionTime += run.durationMs;
  return run;
}

function label({ name, source }: Hook): string {
  return name === source ? `The hook ${name}` : `The hook ${name} (${source})`;
}

function withResult(context: HookContext, hook: Hook, result: HookResult): HookContext {
  const next = { ...context, metadata: { ...context.metadata, ...result.data?.metadata } };
  if (result.ask) next.asks = [...context.asks, { hook: hook.name, message: result.message }];
  if (result.updatedInput) {
    const {
      command,
      file_path,
      filePath,
      notebook_path,
      path = file_path ?? filePath ?? notebook_path,
    } = result.updatedInput;
    if (next.tool) next.tool = { ...next.tool, parameters: { ...next.tool.parameters, ...result.updatedInput } };
    if (next.command && typeof command === "string") next.command = { ...next.command, command };
    if (next.file && typeof path === "string") next.file = { ...next.file, path };
  }
  return next;
}
