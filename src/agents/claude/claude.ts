import { join } from "node:path";
import { readTextFile } from "../../base/config/text-file.ts";
import { attempt } from "../../base/errors.ts";
import type { Env, HookAnswer, HookOutput, InstallableAgent, Subscription } from "../agent.ts";
import { defineAgent } from "../define-agent.ts";
import { acknowledge, block, dialogAnswer, isGated, permissionAnswer, proceed, say } from "../output.ts";
import { failsClosed, userFolder, valueAt } from "../settings-files.ts";
import { lists, runs, searches, spawns, type ToolTable, touches, uploads } from "../tools.ts";

const tools: ToolTable = {
  Bash: runs("shell", { unsandboxed: "dangerouslyDisableSandbox" }),
  // It can listen to a WebSocket in place of running a command.
  Monitor: (name, input) =>
    "ws" in input && !("command" in input) ? { name, input, kind: "other" } : runs("shell")(name, input),
  PowerShell: runs("powershell"),
  Read: touches("read", "file_path"),
  Grep: searches("path", "glob", "files_with_matches"),
  Glob: lists("path"),
  Write: touches("write", "file_path"),
  Edit: touches("write", "file_path"),
  MultiEdit: touches("write", "file_path"),
  NotebookEdit: touches("write", "notebook_path"),
  Artifact(name, input) {
    const downloads = input.action === "read_asset" && input.out_dir;
    return downloads ? touches("write", "out_dir")(name, input) : uploads("file_path", "file_paths")(name, input);
  },
  Projects: uploads("local_path"),
  SendUserFile: uploads("files"),
  SendFile: uploads("files"),
  SendUserMessage: uploads("attachments"),
  DesignSync: uploads("localDir", "files"),
  Workflow: (name, input) =>
    input.scriptPath ? touches("read", "scriptPath")(name, input) : { name, input, kind: "other" },
  ExitWorktree(name, input) {
    const removesWorktree = input.action === "keep" ? undefined : { force: Boolean(input.discard_changes) };
    return { name, input, kind: "other", removesWorktree };
  },
  Agent: spawns,
  Task: spawns,
};

const waitingKinds = ["permission_prompt", "elicitation_dialog", "elicitation_url_dialog", "agent_needs_input"];
/** Their hooks run in the background, so that the agent does not wait for a second process on each call. */
const AFTER_TOOL = ["PostToolUse", "PostToolUseFailure"];

/** Where "ask" opens a dialog in the real client. Modes meant to run unattended always hold for the phone. */
export const PROMPTING_MODES = ["default", "acceptEdits", "plan"];

const STATUS_MESSAGES: Partial<Record<Subscription["role"], string>> = {
  waits: "tapgate is checking this, and may be waiting for your phone",
  relays: "tapgate is asking your phone",
};

export const claude: InstallableAgent = defineAgent({
  name: "claude",
  defaultTimeoutSeconds: 600,
  reportsCallsLate: true,
  tools,
  events: {
    PreToolUse: "before-tool",
    PermissionRequest: "prompt",
    PermissionDenied: "refusal",
    Elicitation: "form",
    ConfigChange: "settings-change",
    PostToolUse: "after-tool",
    PostToolUseFailure: "after-tool",
    Notification: "waiting",
    SessionStart: "session-start",
    SessionEnd: "session-end",
    SubagentStart: "subagent-start",
    SubagentStop: "subagent-stop",
    UserPromptSubmit: "turn-start",
    Stop: "turn-end",
    StopFailure: "turn-failure",
  },
  matchers: { "after-tool": undefined, waiting: waitingKinds.join("|") },
  payload: {
    waitingKinds,
    startDir: (env) => env.CLAUDE_PROJECT_DIR,
    promptsOnScreen,
    canPrompt: (payload, env) =>
      promptsOnScreen(payload, env) && PROMPTING_MODES.includes(payload.permission_mode ?? ""),
    waitsFor(_, env) {
      const { waitingFor } = sessionStatus(env) ?? {};
      return waitingFor === "permission prompt" ? undefined : waitingFor;
    },
    succeeded: (payload) => payload.hook_event_name === "PostToolUse",
  },

  reply(answer, event) {
    if (isGated(event)) return permissionAnswer(answer);
    if (event === "prompt") return dialogAnswer(answer);
    if (event === "form") return formAnswer(answer);
    if (event === "settings-change" && answer.decision === "deny") {
      return block(answer, (reason) => ({ decision: "block", reason }));
    }
    if (event === "turn-start") {
      if (answer.decision === "deny") return say({ decision: "block", reason: answer.reason });
      return proceed({ hookEventName: "UserPromptSubmit", additionalContext: answer.context });
    }
    return acknowledge(answer, event);
  },

  inspectSession: async (...step) => (await import("./session.ts")).inspectSession(claude.settings, ...step),
  readPrompt: async (event) => (await import("./prompts.ts")).readPrompt(event),
  weighsCommand: async (...call) => (await import("./shell-rules.ts")).weighsCommand(claude.settings, ...call),
  autoMode: "auto",
  switchesOff: async (...change) => (await import("./settings.ts")).switchesOff(claude.settings, ...change),

  // No event tells of a yes at the dialog until the command has finished, but the client's status file does.
  showsDialog(env) {
    const session = sessionStatus(env);
    return session && session.status === "waiting";
  },

  settings: {
    title: "Claude Code",
    program: "claude",
    folder: ".claude",
    folderVariable: "CLAUDE_CONFIG_DIR",
    file: "settings.json",
    projectFile: ".claude/settings.json",
    otherFiles: {
      project: [".claude/settings.local.json"],
      repository: [".claude/settings.local.json"],
      system: ["/etc/claude-code", "/Library/Application Support/ClaudeCode"].flatMap((folder) => [
        join(folder, "managed-settings.json"),
        join(folder, "managed-settings.d"),
      ]),
    },
    tolerates: ["bom"],
    offSwitches: { disableAllHooks: true, allowManagedHooksOnly: true },
    systemOffSwitch(value) {
      const locked = valueAt(value, ["strictPluginOnlyCustomization"]);
      // The client takes an invalid value for true.
      const locksHooks = Array.isArray(locked) ? locked.includes("hooks") : (locked ?? false) !== false;
      return locksHooks ? '"strictPluginOnlyCustomization"' : undefined;
    },
    eventsAt: ["hooks"],
    entry: (command, timeout, subscription) => ({
      matcher: subscription.matcher,
      hooks: [
        {
          type: "command",
          command,
          timeout,
          onFailure: failsClosed(subscription) ? "block" : undefined,
          async: AFTER_TOOL.includes(subscription.event) || undefined,
          statusMessage: STATUS_MESSAGES[subscription.role],
        },
      ],
    }),
  },
});

/** A background subagent's dialog is held back until our PermissionRequest hook has ended. */
function promptsOnScreen({ agent_id: subagent }: { agent_id?: string | null }, env: Env): boolean {
  return !subagent && env.CLAUDE_CODE_SESSION_ATTENDED === "1";
}

function sessionStatus(env: Env): { status?: string; waitingFor?: string } | undefined {
  const file = join(userFolder(claude.settings, env), "sessions", `${env.CLAUDE_PID}.json`);
  return attempt(() => JSON.parse(readTextFile(file) ?? ""));
}

function formAnswer({ decision, updatedInput: content, warning }: HookAnswer): HookOutput {
  const action = { allow: "accept", deny: "decline", ask: undefined, none: undefined }[decision];
  return proceed({ hookEventName: "Elicitation", action, content }, warning);
}
