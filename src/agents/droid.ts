import { defineAgent } from "./define-agent.ts";
import { acknowledge, block, isGated, mustBlock, permissionAnswer, tell } from "./output.ts";
import { factsFromProcess, hasFlag, transcriptTail } from "./session-facts.ts";
import { listAt, plainEntry, valueAt } from "./settings-files.ts";
import { lists, patches, runs, searches, spawns, type ToolTable, touches } from "./tools.ts";

const tools: ToolTable = {
  Execute: runs("shell", { description: "summary" }),
  Read: touches("read", "file_path"),
  Grep: searches("path", "glob_pattern"),
  Glob: lists("folder"),
  LS: lists("directory_path"),
  Create: touches("write", "file_path"),
  Edit: touches("write", "file_path"),
  ApplyPatch: patches("input"),
  Task: spawns,
};

export const droid = defineAgent({
  name: "droid",
  defaultTimeoutSeconds: 60,
  tools,
  events: {
    PreToolUse: "before-tool",
    PostToolUse: "after-tool",
    Notification: "waiting",
    SessionStart: "session-start",
    SessionEnd: "session-end",
    SubagentStop: "subagent-stop",
    UserPromptSubmit: "turn-start",
    Stop: "turn-end",
  },
  payload: {
    startDir: (env) => env.FACTORY_PROJECT_DIR,
    waitingKinds: ["permission_prompt", "elicitation_dialog"],
    // A command that fails fires no event.
    succeeded: () => true,
  },

  inspectSession: async (event, agent) => ({
    // With `--input-format`, another program holds a conversation through `exec`.
    ...factsFromProcess(agent, hasFlag(agent, "exec") && !hasFlag(agent, "--input-format")),
    lastMessage: event.type === "turn-end" ? lastMessage(transcriptTail(event.transcript)) : undefined,
  }),

  reply(answer, event) {
    // It drops text for the model that comes before a tool, so these carry it.
    if (event === "turn-start") return tell("UserPromptSubmit", answer);
    if (event === "after-tool") return tell("PostToolUse", answer);
    if (!isGated(event)) return acknowledge(answer, event);
    return mustBlock(answer) && !answer.endsTurn ? block(answer) : permissionAnswer({ ...answer, context: undefined });
  },

  settings: {
    title: "Factory Droid",
    program: "droid",
    folder: ".factory",
    file: "hooks.json",
    projectFile: ".factory/hooks.json",
    otherFiles: {
      user: ["settings.json", "settings.local.json"],
      project: [".factory/settings.json", ".factory/settings.local.json"],
    },
    tolerates: ["comments"],
    offSwitches: { hooksDisabled: true, "hooks.hooksDisabled": true },
    eventsAt: [],
    entry: plainEntry,
  },
});

function lastMessage(transcript: unknown[]): string | undefined {
  const last = transcript.findLast((entry) => listAt(entry, ["message", "content"]).length > 0);
  if (valueAt(last, ["message", "role"]) !== "assistant") return undefined;
  return listAt(last, ["message", "content"])
    .flatMap((block) => valueAt(block, ["text"]) ?? [])
    .join("\n");
}
