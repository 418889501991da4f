import { defineAgent } from "./define-agent.ts";
import { acknowledge, block, isGated, mustBlock, proceed, tell, turnEnding } from "./output.ts";
import { factsFromProcess, hasFlag } from "./session-facts.ts";
import { plainEntry, valueAt } from "./settings-files.ts";
import { lists, runs, searches, spawns, type ToolTable, touches } from "./tools.ts";

const tools: ToolTable = {
  run_shell_command: runs("shell", { cwd: "dir_path" }),
  read_file: touches("read", "file_path"),
  read_many_files: searches("include"),
  grep_search: searches("dir_path", "include_pattern"),
  glob: lists("dir_path"),
  list_directory: lists("dir_path"),
  write_file: touches("write", "file_path"),
  replace: touches("write", "file_path"),
  invoke_agent: spawns,
};

export const gemini = defineAgent({
  name: "gemini",
  defaultTimeoutSeconds: 60,
  tools,
  events: {
    BeforeTool: "before-tool",
    AfterTool: "after-tool",
    Notification: "waiting",
    SessionStart: "session-start",
    SessionEnd: "session-end",
    BeforeAgent: "turn-start",
    AfterAgent: "turn-end",
  },
  payload: {
    waitingKinds: ["ToolPermission"],
    waitsFor: ({ details }) =>
      ["command", "filePath", "toolName", "urls"].flatMap((key) => valueAt(details, [key]) ?? []).join(", "),
    succeeded: ({ tool_response: response }) =>
      !valueAt(response, ["error"]) && !/^Exit Code: -?[1-9]/m.test(String(valueAt(response, ["llmContent"]))),
  },

  inspectSession: async (_, agent) => factsFromProcess(agent, hasFlag(agent, "-p", "--prompt")),

  reply(answer, event) {
    // It takes no text for the model before a tool, so these carry it.
    if (event === "turn-start") return tell("BeforeAgent", answer);
    if (event === "after-tool") return tell("AfterTool", answer);
    if (!isGated(event)) return acknowledge(answer, event);
    // JSON without this very `decision` runs the command, even with exit 2.
    if (mustBlock(answer)) return block(answer, (reason) => ({ decision: "deny", reason, ...turnEnding(answer) }));
    return proceed({ hookEventName: "BeforeTool", tool_input: answer.updatedInput }, answer.warning);
  },

  settings: {
    title: "Gemini CLI",
    program: "gemini",
    folder: ".gemini",
    file: "settings.json",
    projectFile: ".gemini/settings.json",
    otherFiles: { system: ["/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json"] },
    tolerates: ["comments"],
    offSwitches: { "hooksConfig.enabled": false },
    eventsAt: ["hooks"],
    timeout: { key: "timeout", perSecond: 1000 },
    entry: plainEntry,
  },
});
