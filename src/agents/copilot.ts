import type { HookAnswer } from "./agent.ts";
import { defineAgent } from "./define-agent.ts";
import { block, isGated, mustBlock, permissionAnswer, say } from "./output.ts";
import { factsFromProcess, hasFlag, soon, transcriptTail } from "./session-facts.ts";
import { valueAt } from "./settings-files.ts";
import { lists, patches, runs, searches, spawns, type ToolTable, touches } from "./tools.ts";

const tools: ToolTable = {
  Bash: runs("shell"),
  Read: touches("read", "path"),
  Grep: searches("paths", "glob"),
  Glob: lists("paths"),
  Write: touches("write", "path"),
  // Some models edit with a patch, under the same name.
  Edit: (name, input) => ("input" in input ? patches("input") : touches("write", "path"))(name, input),
  Agent: spawns,
  Task: spawns,
};

export const copilot = defineAgent({
  name: "copilot",
  defaultTimeoutSeconds: 30,
  tools,
  // Spelled with capitals, the events bring Claude Code's payloads and tool names.
  // Its PermissionRequest hook also runs for calls that it would allow, and so cannot stand for a prompt.
  events: {
    PreToolUse: "before-tool",
    PostToolUse: "after-tool",
    PostToolUseFailure: "after-tool",
    Notification: "waiting",
    SessionStart: "session-start",
    SessionEnd: "session-end",
    SubagentStop: "subagent-stop",
    UserPromptSubmit: "turn-start",
    Stop: "turn-end",
    ErrorOccurred: "turn-failure",
  },
  payload: {
    startDir: (env) => env.COPILOT_PROJECT_DIR,
    waitingKinds: ["permission_prompt", "elicitation_dialog"],
    succeeded: ({ hook_event_name: event, tool_result: result }) =>
      event === "PostToolUse" && !/exit code -?[1-9]\d*>$/.test(String(valueAt(result, ["text_result_for_llm"]))),
  },

  async inspectSession(event, agent) {
    const facts = factsFromProcess(agent, hasFlag(agent, "-p", "--prompt"));
    if (event.type !== "turn-end") return facts;
    const read = () => lastMessage(transcriptTail(event.transcript));
    // A headless run's exit is not held up for it.
    return { ...facts, lastMessage: facts.headless ? read() : await soon(read) };
  },

  reply(answer, event) {
    if (!isGated(event)) return say({ additionalContext: event === "session-start" ? answer.context : undefined });
    if (mustBlock(answer)) return deny(answer);
    if (answer.updatedInput && "input" in answer.updatedInput) {
      return deny({ ...answer, reason: "A tapgate plugin rewrote this patch, and Copilot CLI cannot apply that." });
    }
    return permissionAnswer(answer);
  },

  settings: {
    title: "Copilot CLI",
    program: "copilot",
    folder: ".copilot",
    folderVariable: "COPILOT_HOME",
    file: "hooks/tapgate.json",
    projectFile: ".github/hooks/tapgate.json",
    otherFiles: { project: [".github/copilot/settings.json", ".github/copilot/settings.local.json"] },
    tolerates: [],
    offSwitches: { disableAllHooks: true },
    eventsAt: ["hooks"],
    requiredKeys: { version: 1 },
    timeout: { key: "timeoutSec", perSecond: 1 },
    entry: (bash, timeoutSec, { matcher }) => ({ type: "command", matcher, bash, timeoutSec }),
  },
});

/** After exit 2 the model is shown only these top-level keys, and not even them beside Claude Code's envelope. */
function deny(answer: HookAnswer) {
  return block(answer, (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }));
}

/** The transcript lags. Only once it shows this very hook starting is its last message the present turn's. */
function lastMessage(transcript: unknown[]): string | undefined {
  if (valueAt(transcript.at(-1), ["data", "hookType"]) !== "agentStop") return undefined;
  if (valueAt(transcript.at(-1), ["type"]) !== "hook.start") return undefined;
  const last = transcript.findLast((entry) => valueAt(entry, ["type"]) === "assistant.message");
  return valueAt(last, ["data", "content"])?.toString();
}
