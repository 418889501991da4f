/** What the plugin tells the hook, by the names under which its entries stand. */
export const EVENTS = {
  PreToolUse: "before-tool",
  PermissionRequest: "prompt",
  PostToolUse: "after-tool",
  Notification: "waiting",
  SessionStart: "session-start",
  SessionEnd: "session-end",
  SubagentStart: "subagent-start",
  SubagentStop: "subagent-stop",
  UserPromptSubmit: "turn-start",
  Stop: "turn-end",
  StopFailure: "turn-failure",
} as const;

export type EventName = keyof typeof EVENTS;
