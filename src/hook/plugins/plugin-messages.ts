import * as z from "zod/mini";
import { type HookContext, HookEvent, HookPriority } from "./events.ts";

/** The plugin's process reads calls and writes replies here, one JSON line each, away from what the plugin prints. */
export const MESSAGES_FD = 3;
/** Nothing is written here. It closes when the hook ends, however that happens. */
export const LIFELINE_FD = 4;

export type PluginCall =
  | { do: "import"; path: string }
  | { do: "initialize" | "shutdown" }
  | { do: "run"; hook: string; context: HookContext };

const fields = z.record(z.string(), z.unknown());

export const hookResult = z.object({
  success: z.boolean(),
  abort: z.optional(z.boolean()),
  ask: z.optional(z.boolean()),
  message: z.optional(z.string()),
  updatedInput: z.optional(fields),
  additionalContext: z.optional(z.string()),
  data: z.optional(z.object({ metadata: z.optional(fields) })),
});

const pluginHook = z.object({
  id: z.string(),
  event: z.enum(HookEvent),
  priority: z.enum(HookPriority),
  name: z.string(),
  timeoutMs: z.number(),
  continueOnError: z.boolean(),
});

export const pluginReply = z.object({
  /** Absent where the process is about to die of an uncaught error. */
  call: z.optional(z.number()),
  value: z.optional(z.unknown()),
  error: z.optional(z.string()),
  /** All that the plugin has registered by now. */
  hooks: z.array(pluginHook),
});

export type PluginHook = z.output<typeof pluginHook>;
