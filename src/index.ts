export { type HookContext, HookEvent, type HookHandler, HookPriority, type HookResult } from "./hook/plugins/events.ts";
export {
  type BusEvents,
  createEventBus,
  createHookExecutor,
  type EventBus,
  type Execution,
  type HookExecutor,
  type HookRun,
} from "./hook/plugins/executor.ts";
export type { Plugin } from "./hook/plugins/registry.ts";
export { createHookRegistry, type HookOptions, type HookRegistry, type HookStats } from "./hook/plugins/registry.ts";
export { type ClassifyOptions, classify } from "./policy/classify.ts";
export type { Decision, Finding, Risk, Subject, Verdict } from "./policy/verdict.ts";
