/** The values are the names, so a plugin with its own copy of the package means the same events. */
export const HookEvent = {
  PreToolUse: "PreToolUse",
  PostToolUse: "PostToolUse",
  PreCommand: "PreCommand",
  PostCommand: "PostCommand",
  PreRead: "PreRead",
  PostRead: "PostRead",
  PreWrite: "PreWrite",
  PostWrite: "PostWrite",
  SessionStart: "SessionStart",
  SessionEnd: "SessionEnd",
  PreAgentSpawn: "PreAgentSpawn",
  PostAgentSpawn: "PostAgentSpawn",
  PreAgentTerminate: "PreAgentTerminate",
  PostAgentTerminate: "PostAgentTerminate",
  Startup: "Startup",
} as const;
export type HookEvent = keyof typeof HookEvent;

/** In the order they run. */
export const HookPriority = {
  Critical: "critical",
  High: "high",
  Normal: "normal",
  Low: "low",
  Lowest: "lowest",
} as const;
export type HookPriority = (typeof HookPriority)[keyof typeof HookPriority];

export interface HookContext {
  event: HookEvent;
  /** Milliseconds since the epoch. */
  timestamp: number;
  session: { id: string; project?: string };
  tool?: { name: string; parameters: Record<string, unknown> };
  command?: { command: string; cwd: string };
  file?: { path: string; operation: "read" | "write" };
  /** The subagent that acts, starts or stops. */
  agent?: { id?: string; type?: string };
  metadata: Record<string, unknown>;
  /** Earlier handlers' calls for the owner's approval. */
  asks: { hook: string; message?: string }[];
}

export interface HookResult {
  /** False counts as a failure of the handler, like a throw. */
  success: boolean;
  /** Blocks the call; no later handler runs. */
  abort?: boolean;
  /** Sends the call to the owner. */
  ask?: boolean;
  message?: string;
  /** Fields to replace in the tool's parameters. The others are kept. */
  updatedInput?: Record<string, unknown>;
  /** Text for the agent. */
  additionalContext?: string;
  data?: { metadata?: Record<string, unknown> };
}

export type HookHandler = (context: HookContext) => HookResult | Promise<HookResult>;
