import type { InstallableAgent } from "./agent.ts";
import { acknowledge, block, isGated, mustBlock, proceed, turnEnding } from "./output.ts";
import { eventReader } from "./payload.ts";
import { factsFromProcess, hasFlag } from "./session-facts.ts";
import { plainEntry, recording, valueAt } from "./settings-files.ts";
import { andEveryOther, lists, runs, searches, spawns, type ToolTable, toolReader, touches } from "./tools.ts";

const tools: ToolTable = {
  run_shell_command: runs("shell", { cwd: "dir_path" }),
  read_file: touches("read", "file_path"),
  read_many_files: searches("include"),
  grep_search: searches("dir_path"),
  glob: lists("dir_path"),
  list_directory: lists("dir_path"),
  write_file: touches("write", "file_path"),
  replace: touches("write", "file_path"),
  invoke_agent: spawns,
};
const readTool = toolReader(tools);
const matcher = Object.keys(tools).join("|");

export const gemini: InstallableAgent = {
  name: "gemini",
  defaultTimeoutSeconds: 60,
  readTool,
  readEvent: eventReader({
    agent: "gemini",
    readTool,
    waitingKinds: ["ToolPermission"],
    waitsFor: ({ details }) =>
      ["command", "filePath", "toolName", "urls"].flatMap((key) => valueAt(details, [key]) ?? []).join(", "),
    events: {
      BeforeTool: "before-tool",
      AfterTool: "after-tool",
      Notification: "waiting",
      SessionStart: "session-start",
      SessionEnd: "session-end",
      BeforeAgent: "turn-start",
      AfterAgent: "turn-end",
    },
    succeeded: ({ tool_response: response }) =>
      !valueAt(response, ["error"]) && !/^Exit Code: -?[1-9]/m.test(String(valueAt(response, ["llmContent"]))),
  }),

  inspectSession: async (_, agent) => factsFromProcess(agent, hasFlag(agent, "-p", "--prompt")),

  reply(answer, event) {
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
    subscriptions: [
      { event: "BeforeTool", matcher: andEveryOther(matcher), role: "waits" },
      ...recording(["AfterTool"], matcher),
      ...recording(["Notification", "SessionStart", "SessionEnd", "BeforeAgent", "AfterAgent"]),
    ],
    entry: plainEntry,
  },
};
