export { type BusEvents, createEventBus, type EventBus } from "./hook/plugins/event-bus.ts";
export { type HookContext, HookEvent, type HookHandler, HookPriority, type HookResult } from "./hook/plugins/events.ts";
export { createHookExecutor, type Execution, type HookExecutor, type HookRun } from "./hook/plugins/executor.ts";
export type { Plugin } from "./hook/plugins/plugin.ts";
export { createHookRegistry, type HookOptions, type HookRegistry, type HookStats } from "./hook/plugins/registry.ts";
export { type ClassifyOptions, classify } from "./policy/classify.ts";
export type { Decision, Finding, Risk, Subject, Verdict } from "./policy/verdict.ts";
