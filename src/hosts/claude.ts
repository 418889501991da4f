import type { Answer, HookOutput, InstallableHost } from "./host.ts";
import { acknowledge, block, isGated, permissionAnswer, proceed } from "./output.ts";
import { callReader } from "./payload.ts";
import { lists, runs, searches, spawns, type ToolTable, toolReader, touches } from "./tools.ts";

const tools: ToolTable = {
  Bash: runs("shell"),
  Monitor: runs("shell"),
  PowerShell: runs("powershell"),
  Read: touches("read", "file_path"),
  Grep: searches("path"),
  Glob: lists("path"),
  Write: touches("write", "file_path"),
  Edit: touches("write", "file_path"),
  MultiEdit: touches("write", "file_path"),
  NotebookEdit: touches("write", "notebook_path"),
  Agent: spawns,
  Task: spawns,
};
const readTool = toolReader(tools);
const matcher = Object.keys(tools).join("|");

const waitingKinds = ["permission_prompt", "elicitation_dialog", "elicitation_url_dialog"];

/** The permission modes in which the real client's tests show that "ask" opens a dialog. */
export const PROMPTING_MODES = ["default", "acceptEdits"];

export const claude: InstallableHost = {
  name: "claude",
  defaultTimeoutSeconds: 600,
  readTool,
  readCall: callReader({
    readTool,
    waitingKinds,
    startDirVariable: "CLAUDE_PROJECT_DIR",
    events: {
      PreToolUse: "before-tool",
      PermissionRequest: "prompt",
      PostToolUse: "after-tool",
      PostToolUseFailure: "after-tool",
      Notification: "waiting",
      ConfigChange: "settings-change",
      SessionStart: "session-start",
      SessionEnd: "session-end",
      SubagentStart: "subagent-start",
      SubagentStop: "subagent-stop",
      Stop: "turn",
      UserPromptSubmit: "turn",
    },
    canPrompt: ({ permission_mode: mode }) =>
      process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" && PROMPTING_MODES.includes(mode ?? ""),
    succeeded: (payload) => payload.hook_event_name === "PostToolUse",
  }),

  reply(answer, event) {
    if (isGated(event)) return permissionAnswer(answer);
    if (event === "prompt") return dialogAnswer(answer);
    if (event === "settings-change" && answer.decision === "deny") {
      return block(answer, (reason) => ({ decision: "block", reason }));
    }
    return acknowledge(answer, event);
  },

  settings: {
    title: "Claude Code",
    program: "claude",
    folder: ".claude",
    folderVariable: "CLAUDE_CONFIG_DIR",
    file: "settings.json",
    projectFile: ".claude/settings.json",
    eventsAt: ["hooks"],
    subscriptions: [
      { event: "PreToolUse", matcher, role: "waits" },
      { event: "PermissionRequest", matcher, role: "waits" },
      { event: "ConfigChange", role: "decides" },
      { event: "PostToolUse", matcher, role: "records" },
      { event: "PostToolUseFailure", matcher, role: "records" },
      { event: "Notification", matcher: waitingKinds.join("|"), role: "records" },
      ...["SessionStart", "SessionEnd", "SubagentStart", "SubagentStop", "Stop", "UserPromptSubmit"].map(
        (event) => ({ event, role: "records" }) as const,
      ),
    ],
    entry: (command, timeout, { matcher, role }) => ({
      matcher,
      hooks: [{ type: "command", command, timeout, onFailure: role === "records" ? undefined : "block" }],
    }),
  },
};

/** The dialog takes its answer from the JSON alone, so a refusal exits 0 too. */
function dialogAnswer({ decision, reason, updatedInput, warning }: Answer): HookOutput {
  const choices = { allow: { behavior: "allow", updatedInput }, deny: { behavior: "deny", message: reason } };
  const choice = decision === "allow" || decision === "deny" ? choices[decision] : undefined;
  return proceed({ hookEventName: "PermissionRequest", decision: choice }, warning);
}
