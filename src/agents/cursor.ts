import * as z from "zod/mini";
import type { InstallableAgent } from "./agent.ts";
import { defineAgent } from "./define-agent.ts";
import { block, isGated, mustBlock, say } from "./output.ts";
import { hasFlag } from "./session-facts.ts";
import { failsClosed, valueAt } from "./settings-files.ts";
import { runs, searches, spawns, type ToolReader, type ToolTable, touches } from "./tools.ts";

/** Its docs and its releases name some inputs differently. */
function either(key: string, otherKey: string, reader: (key: string) => ToolReader): ToolReader {
  return (name, input, cwd) => reader(input[key] ? key : otherKey)(name, input, cwd);
}

const writes = either("file_path", "path", (key) => touches("write", key));

const tools: ToolTable = {
  Shell: either("working_directory", "cwd", (cwd) => runs("shell", { cwd })),
  Read: either("file_path", "path", (key) => touches("read", key)),
  Grep: either("file_path", "path", (key) => searches(key, "glob")),
  Write: writes,
  StrReplace: writes,
  Delete: writes,
  Task: spawns,
};

const ownFields = z.partial(
  z.looseObject({
    conversation_id: z.nullable(z.string()),
    workspace_roots: z.array(z.string()),
    duration: z.nullable(z.number()),
  }),
);

const inClaudesTerms = defineAgent({
  name: "cursor",
  defaultTimeoutSeconds: 30,
  tools,
  events: {
    preToolUse: "before-tool",
    postToolUse: "after-tool",
    postToolUseFailure: "after-tool",
    sessionStart: "session-start",
    sessionEnd: "session-end",
    subagentStart: "subagent-start",
    subagentStop: "subagent-stop",
    beforeSubmitPrompt: "turn-start",
    stop: "turn-end",
  },
  matchers: { "before-tool": undefined },
  payload: {
    startDir: (_, workspace) => workspace,
    succeeded: ({ hook_event_name: event, tool_result: result }) =>
      event === "postToolUse" && !/"exitCode":\s*-?[1-9]/.test(String(result)),
  },

  async inspectSession(_, agent) {
    const headless = hasFlag(agent, "-p", "--print");
    // The editor has no terminal, and a person still types there.
    return { headless, typed: !headless };
  },

  reply(answer, event) {
    if (isGated(event) && mustBlock(answer)) {
      return block(answer, (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }));
    }
    // With `failClosed`, silence blocks. "allow" only lets the call go on to Cursor's own permissions.
    if (isGated(event)) return say({ permission: "allow", updated_input: answer.updatedInput });
    if (event === "subagent-start") return say({ permission: "allow" });
    if (event === "turn-start") return say({ continue: answer.decision !== "deny", user_message: answer.reason });
    return say({
      additional_context: event === "session-start" || event === "after-tool" ? answer.context : undefined,
    });
  },

  settings: {
    title: "Cursor",
    program: "cursor",
    folder: ".cursor",
    file: "hooks.json",
    projectFile: ".cursor/hooks.json",
    tolerates: [],
    offSwitches: {},
    eventsAt: ["hooks"],
    requiredKeys: { version: 1 },
    entry: (command, timeout, subscription) => ({
      command,
      matcher: subscription.matcher,
      timeout,
      failClosed: failsClosed(subscription) || undefined,
    }),
  },
});

export const cursor: InstallableAgent = {
  ...inClaudesTerms,

  readEvent(payload, { env, cwd }) {
    const own = ownFields.safeParse(payload).data;
    const {
      conversation_id: session_id = own?.session_id,
      duration: duration_ms,
      tool_output: tool_result,
    } = own ?? {};
    const renamed = own ? { ...own, session_id, duration_ms, tool_result } : payload;
    // The user's hooks run in ~/.cursor, and the payload's `cwd` may be empty.
    const roots = own?.workspace_roots ?? [];
    const workspace = roots.find((root) => `${own?.cwd}/`.startsWith(`${root}/`)) ?? roots[0] ?? cwd;
    const event = inClaudesTerms.readEvent(renamed, { env, cwd: workspace });
    const hasFailed = event.type === "turn-end" && own?.status === "error";
    return hasFailed ? { ...event, type: "turn-failure", cause: "Cursor does not say why." } : event;
  },
};

/** Its variables would not tell: Claude Code inherits them in Cursor's terminal. */
export function isFromCursor(payload: unknown): boolean {
  return ["cursor_version", "workspace_roots"].some((key) => valueAt(payload, [key]) !== undefined);
}
