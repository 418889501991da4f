import { defineAgent } from "./define-agent.ts";
import { acknowledge, block, dialogAnswer, isGated, mustBlock, permissionAnswer } from "./output.ts";
import { factsFromProcess, hasFlag } from "./session-facts.ts";
import { failsClosed } from "./settings-files.ts";
import { patches, runs, spawns, type ToolTable, touches } from "./tools.ts";

const tools: ToolTable = {
  Bash: runs("shell"),
  apply_patch: patches("command"),
  view_image: touches("read", "path"),
  spawn_agent: spawns,
};

export const codex = defineAgent({
  name: "codex",
  defaultTimeoutSeconds: 600,
  tools,
  events: {
    PreToolUse: "before-tool",
    PermissionRequest: "prompt",
    PostToolUse: "after-tool",
    SessionStart: "session-start",
    SessionEnd: "session-end",
    SubagentStart: "subagent-start",
    SubagentStop: "subagent-stop",
    UserPromptSubmit: "turn-start",
    Stop: "turn-end",
  },
  payload: {
    // The payload's `cwd` is the call's own folder, which the model chooses. Hooks run in the session's.
    startDir: (_, hookCwd) => hookCwd,
  },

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
    entry: (command, timeout, subscription) => ({
      matcher: subscription.matcher,
      hooks: [{ type: "command", command, timeout, onFailure: failsClosed(subscription) ? "block" : undefined }],
    }),
  },
});
