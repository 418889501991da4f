import type { AgentEvent, Tool } from "../../agents/agent.ts";
import { type HookContext, HookEvent } from "./events.ts";

const TOOL_EVENTS: Record<Tool["kind"], { before?: HookEvent; after?: HookEvent }> = {
  shell: { before: HookEvent.PreCommand, after: HookEvent.PostCommand },
  powershell: { before: HookEvent.PreCommand, after: HookEvent.PostCommand },
  read: { before: HookEvent.PreRead, after: HookEvent.PostRead },
  write: { before: HookEvent.PreWrite, after: HookEvent.PostWrite },
  spawn: { before: HookEvent.PreAgentSpawn },
  other: {},
};

/** The registry's events for one event of an agent, in the order they fire. */
export function hookEventsOf(event: AgentEvent): HookEvent[] {
  switch (event.type) {
    case "before-tool":
      return [HookEvent.PreToolUse, TOOL_EVENTS[event.tool.kind].before ?? []].flat();
    case "after-tool":
      return [HookEvent.PostToolUse, TOOL_EVENTS[event.tool.kind].after ?? []].flat();
    case "session-start":
      return [HookEvent.SessionStart];
    case "session-end":
      return [HookEvent.SessionEnd];
    case "subagent-start":
      return [HookEvent.PostAgentSpawn];
    case "subagent-stop":
      return [HookEvent.PreAgentTerminate, HookEvent.PostAgentTerminate];
    default:
      return [];
  }
}

export function contextOf(event: AgentEvent): Partial<HookContext> {
  const context: Partial<HookContext> = {};
  if (event.subagent) context.agent = event.subagent;
  if (!("tool" in event)) return context;

  const { tool } = event;
  context.tool = { name: tool.name, parameters: tool.input };
  if ("command" in tool) context.command = { command: tool.command, cwd: tool.cwd ?? event.cwd };
  const type = tool.input.subagent_type ?? tool.input.agent_type;
  if (tool.kind === "spawn" && typeof type === "string") context.agent = { type };
  if ("paths" in tool) context.file = { path: tool.paths[0] ?? event.cwd, operation: tool.kind };
  return context;
}
