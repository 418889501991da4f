import type { InstallableAgent } from "./agent.ts";
import { acknowledge, block, dialogAnswer, isGated, mustBlock, permissionAnswer } from "./output.ts";
import { eventReader } from "./payload.ts";
import { factsFromProcess, hasFlag } from "./session-facts.ts";
import { failsClosed, recording } from "./settings-files.ts";
import { andEveryOther, patches, runs, spawns, type ToolTable, toolReader, touches } from "./tools.ts";

const tools: ToolTable = {
  Bash: runs("shell"),
  apply_patch: patches("command"),
  view_image: touches("read", "path"),
  spawn_agent: spawns,
};
const readTool = toolReader(tools);
const matcher = Object.keys(tools).join("|");

export const codex: InstallableAgent = {
  name: "codex",
  defaultTimeoutSeconds: 600,
  readTool,
  readEvent: eventReader({
    agent: "codex",
    readTool,
    // The payload's `cwd` is the call's own folder, which the model chooses. Hooks run in the session's.
    startDir: (_, hookCwd) => hookCwd,
    events: {
      PreToolUse: "before-tool",
      PermissionRequest: "prompt",
      PostToolUse: "after-tool",
      SessionStart: "session-start",
      SessionEnd: "session-end",
      UserPromptSubmit: "turn-start",
      Stop: "turn-end",
      SubagentStart: "subagent-start",
      SubagentStop: "subagent-stop",
    },
  }),

  inspectSession: async (_, agent) => factsFromProcess(agent, hasFlag(agent, "exec", "e")),

  // It takes neither a session rule nor a changed input.
  readPrompt: async () => ({ kind: "permission", approve: () => ({}) }),

  reply(answer, event) {
    if (event === "prompt") return dialogAnswer(answer);
    if (!isGated(event)) return acknowledge(answer, event);
    if (mustBlock(answer)) return block(answer);
    // Here "allow" only marks a rewrite, and grants nothing. Without one it counts as a failed hook.
    return permissionAnswer({ ...answer, decision: answer.updatedInput ? "allow" : "none", reason: undefined });
  },

  settings: {
    title: "Codex",
    program: "codex",
    folder: ".codex",
    folderVariable: "CODEX_HOME",
    file: "hooks.json",
    projectFile: ".codex/hooks.json",
    tolerates: [],
    offSwitches: {},
    eventsAt: ["hooks"],
    subscriptions: [
      { event: "PreToolUse", matcher: andEveryOther(matcher), role: "waits" },
      { event: "PermissionRequest", role: "relays" },
      ...recording(["PostToolUse"], matcher),
      ...recording(["SessionStart", "SessionEnd", "SubagentStart", "SubagentStop", "UserPromptSubmit", "Stop"]),
    ],
    entry: (command, timeout, subscription) => ({
      matcher: subscription.matcher,
      hooks: [{ type: "command", command, timeout, onFailure: failsClosed(subscription) ? "block" : undefined }],
    }),
  },
};
