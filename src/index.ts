export { type ClassifyOptions, classify } from "./gate/classify.ts";
export { type BusEvents, createEventBus, type EventBus } from "./hooks/event-bus.ts";
export { type HookContext, HookEvent, type HookHandler, HookPriority, type HookResult } from "./hooks/events.ts";
export { createHookExecutor, type Execution, type HookExecutor, type HookRun } from "./hooks/executor.ts";
export type { Plugin } from "./hooks/plugin.ts";
export { createHookRegistry, type HookOptions, type HookRegistry, type HookStats } from "./hooks/registry.ts";
export type { Decision, Finding, Risk, Subject, Verdict } from "./policy/verdict.ts";
