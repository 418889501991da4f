import * as z from "zod/mini";
import { UserError } from "../base/errors.ts";
import type { Agent, AgentEvent, Env } from "./agent.ts";
import type { ToolReader } from "./tools.ts";

const text = z.optional(z.nullable(z.string()));
const anything = z.optional(z.unknown());

/** Every agent has taken these names from Claude Code. They differ in their events, tools and answers. */
const payloadSchema = z.object({
  hook_event_name: text,
  session_id: text,
  cwd: text,
  permission_mode: text,
  agent_id: text,
  agent_type: text,
  tool_name: text,
  tool_input: z.optional(z.union([z.record(z.string(), z.unknown()), z.string()])),
  tool_use_id: text,
  tool_response: anything,
  tool_result: anything,
  duration_ms: z.optional(z.nullable(z.number())),
  notification_type: text,
  message: text,
  file_path: text,
  // These decide nothing, so an odd value in one must not fail the event.
  prompt: anything,
  reason: anything,
  error: anything,
  last_assistant_message: anything,
  prompt_response: anything,
  transcript_path: anything,
  background_tasks: anything,
  details: anything,
  permission_suggestions: anything,
  mcp_server_name: anything,
  requested_schema: anything,
});

/** Gemini puts what hooks said at the session's start ahead of a headless prompt. */
const HOOK_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

type Payload = z.output<typeof payloadSchema>;

export interface Dialect {
  agent: string;
  events: Record<string, AgentEvent["type"]>;
  readTool: ToolReader;
  /** The folder where the session started, for an agent whose `cwd` moves. */
  startDir?(env: Env, hookCwd: string): string | undefined;
  /** The notifications which mean that the agent waits for a person. */
  waitingKinds?: string[];
  canPrompt?(payload: Payload, env: Env): boolean;
  promptsOnScreen?(payload: Payload, env: Env): boolean;
  /** What the agent waits for, where it tells more than its message does. */
  waitsFor?(payload: Payload, env: Env): string | undefined;
  succeeded?(payload: Payload): boolean;
}

export function eventReader(dialect: Dialect): Agent["readEvent"] {
  return (raw, { env, cwd: hookCwd }) => {
    const payload = parsePayload(raw);
    const cwd = payload.cwd || hookCwd;
    const session = {
      agent: dialect.agent,
      session: payload.session_id || "unknown",
      cwd,
      startDir: dialect.startDir?.(env, hookCwd) || cwd,
      mode: payload.permission_mode ?? undefined,
      transcript: firstText(payload.transcript_path),
      subagent: payload.agent_id ? { id: payload.agent_id, type: payload.agent_type ?? undefined } : undefined,
    };
    const toolCall = () => {
      if (!payload.tool_name) throw new UserError('The hook\'s input has no "tool_name".');
      // A tool that takes free text, such as a patch, may have nothing around it.
      const input = typeof payload.tool_input === "string" ? { input: payload.tool_input } : payload.tool_input;
      const tool = dialect.readTool(payload.tool_name, input ?? {}, cwd);
      return { ...session, tool, callId: payload.tool_use_id ?? undefined };
    };

    const type = typeOf(payload, dialect);
    switch (type) {
      case "before-tool":
        return { ...toolCall(), type, canPrompt: dialect.canPrompt?.(payload, env) ?? false };
      case "prompt": {
        const suggestions = [payload.permission_suggestions ?? []].flat();
        return { ...toolCall(), type, onScreen: dialect.promptsOnScreen?.(payload, env) ?? false, suggestions };
      }
      case "form": {
        const [server, message] = [String(payload.mcp_server_name), payload.message ?? ""];
        const tool = { name: "form", kind: "other", input: { message } } as const;
        return { ...session, type, tool, onScreen: false, server, message, schema: payload.requested_schema };
      }
      case "refusal":
        return { ...toolCall(), type, reason: firstText(payload.reason) ?? "It gave no reason" };
      case "after-tool": {
        const succeeded = dialect.succeeded?.(payload);
        return { ...toolCall(), type, succeeded, durationMs: payload.duration_ms ?? undefined };
      }
      case "waiting": {
        if (!dialect.waitingKinds?.includes(payload.notification_type ?? "")) return { ...session, type: "other" };
        const message = [payload.message, dialect.waitsFor?.(payload, env)].filter(Boolean).join(": ");
        return { ...session, type, message };
      }
      case "settings-change":
        return { ...session, type, file: payload.file_path ?? "" };
      case "session-end":
        return { ...session, type, cleared: payload.reason === "clear" };
      case "turn-start":
        return { ...session, type, prompt: (firstText(payload.prompt) ?? "").replace(HOOK_CONTEXT, "") };
      case "turn-end": {
        const message = firstText(payload.last_assistant_message, payload.prompt_response);
        const waitsForTasks = Array.isArray(payload.background_tasks) && payload.background_tasks.length > 0;
        return { ...session, type, message, waitsForTasks };
      }
      case "turn-failure": {
        const { last_assistant_message: message, error } = payload;
        return { ...session, type, cause: firstText(message, Object(error).message, error) ?? "" };
      }
      default:
        return { ...session, type };
    }
  };
}

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

function parsePayload(raw: unknown): Payload {
  const result = payloadSchema.safeParse(raw);
  if (result.success) return result.data;
  const key = result.error.issues[0]?.path[0];
  throw new UserError(`The hook's input ${key ? `has a "${String(key)}" of the wrong type` : "is not a JSON object"}.`);
}

/** A tool call under a missing or foreign event name must not pass as an event of no interest. */
function typeOf({ hook_event_name: name, tool_name: tool }: Payload, { events }: Dialect): AgentEvent["type"] {
  if (!name) return "before-tool";
  const type = Object.hasOwn(events, name) ? events[name] : undefined;
  if (tool && !type) throw new UserError(`"${name}" is not an event of this agent. Check the hook's --host flag.`);
  return type ?? "other";
}
