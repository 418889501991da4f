// OpenCode runs no commands as hooks. plugin.ts does that for it, with Claude Code's payloads and tapgate's own answers.
import { attempt } from "../../base/errors.ts";
import { defineAgent } from "../define-agent.ts";
import { block, isGated, mustBlock, say } from "../output.ts";
import { factsFromProcess, hasFlag } from "../session-facts.ts";
import { lists, patches, runs, searches, spawns, type ToolTable, touches } from "../tools.ts";
import { EVENTS } from "./events.ts";

const tools: ToolTable = {
  bash: runs("shell", { cwd: "workdir" }),
  read: touches("read", "filePath"),
  grep: searches("path", "include"),
  glob: lists("path"),
  write: touches("write", "filePath"),
  edit: touches("write", "filePath"),
  apply_patch: patches("patchText"),
  task: spawns,
};

export const opencode = defineAgent({
  name: "opencode",
  defaultTimeoutSeconds: 600,
  tools,
  events: EVENTS,
  matchers: { "before-tool": undefined, "after-tool": undefined },
  payload: {
    waitingKinds: ["prompt"],
    promptsOnScreen: () => true,
    succeeded: ({ error }) => !error,
  },

  async inspectSession(event, agent, { OPENCODE_INBOX: socket }) {
    const { headless, typed } = factsFromProcess(
      agent,
      hasFlag(agent, "run") && !hasFlag(agent, "-i", "--interactive"),
    );
    // A turn that OpenCode starts by itself has no prompt.
    const hasPrompt = event.type === "turn-start" && event.prompt !== "";
    return { headless, typed: typed && hasPrompt, inbox: socket ? { socket, accepts: true } : undefined };
  },

  // Its "always" would outlast the session.
  readPrompt: async () => ({ kind: "permission", approve: () => ({}) }),

  // The plugin ends the hook once the dialog is answered. That differs from an exit in that OpenCode lives on.
  showsDialog: (env) => (attempt(() => process.kill(Number(env.OPENCODE_PID), 0)) ? false : undefined),

  reply(answer, event) {
    if (isGated(event) && mustBlock(answer))
      return block(answer, (reason) => ({ ...answer, decision: "deny", reason }));
    // The plugin takes silence at the gate for a failure.
    if (isGated(event) || event === "session-start") return say(answer);
    // At a prompt of either kind it passes no text on to the model.
    return say(event === "prompt" || event === "turn-start" ? { ...answer, context: undefined } : {});
  },

  settings: {
    title: "OpenCode",
    program: "opencode",
    folder: ".config/opencode",
    file: "plugins/tapgate.json",
    projectFile: ".opencode/plugins/tapgate.json",
    plugin: "opencode-plugin.js",
    tolerates: ["bom", "comments"],
    offSwitches: {},
    eventsAt: ["hooks"],
    requiredKeys: {},
    entry: (command, timeout) => ({ command, timeout }),
  },
});
