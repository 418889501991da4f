import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AGENTS, findAgent } from "../../src/agents/agents.ts";
import { UserError } from "../../src/base/errors.ts";

const captured = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/payloads/${name}.json`, import.meta.url), "utf8"));
const shellCall = (agent) => captured(agent === "claude" ? "claude-code/PreToolUse.Bash" : `${agent}/pre-tool`);
const readEvent = (agent, payload, env = {}) => findAgent(agent).readEvent(payload, { env, cwd: "/start" });
const readTool = (agent, tool_name, tool_input) =>
  readEvent(agent, { ...shellCall(agent), tool_name, tool_input }).tool;
const spoken = (agent, answer, event = "before-tool") => {
  const { stdout, exitCode } = findAgent(agent).reply(answer, event);
  return { exitCode, json: stdout ? JSON.parse(stdout) : undefined };
};

test("an unknown agent is refused with the names of the known ones", () => {
  expect(() => findAgent("constructor")).toThrow(/claude, droid, codex, gemini, copilot/);
});

describe.each(AGENTS)("$name", (agent) => {
  const call = shellCall(agent.name);

  test("reads a shell call as its client sends one", () => {
    expect(readEvent(agent.name, call)).toMatchObject({
      type: "before-tool",
      session: call.session_id,
      cwd: "/home/dev/project",
      tool: { kind: "shell", command: "touch marker", input: call.tool_input },
    });
  });

  test.each([
    ["no object", null],
    ["no tool", {}],
    ["no command", { ...call, tool_input: {} }],
    ["a command that is no string", { ...call, tool_input: { command: ["ls"] } }],
    ["another agent's event", { ...call, hook_event_name: "beforeShellExecution" }],
  ])("refuses a payload with %s", (_, payload) => {
    expect(() => readEvent(agent.name, payload)).toThrow(UserError);
  });

  test.each(["before-tool", undefined])("denies with exit 2 and text, even with no reason (event: %s)", (event) => {
    expect(agent.reply({ decision: "deny", reason: "Use pnpm." }, event)).toMatchObject({
      exitCode: 2,
      stderr: "Use pnpm.",
    });
    expect(agent.reply({ decision: "deny", reason: " " }, event).stderr).toMatch(/tapgate/);
  });

  // To these two, silence is a failure.
  test.skipIf(["cursor", "opencode"].includes(agent.name))("prints nothing when it has no opinion", () => {
    expect(agent.reply({ decision: "none" }, "before-tool")).toEqual({ stdout: "", stderr: "", exitCode: 0 });
  });

  test.each(["after-tool", "waiting", "turn-end", "session-end", "subagent-stop"])("never blocks %s", (event) => {
    expect(agent.reply({ decision: "deny", reason: "A fault." }, event)).toEqual({
      stdout: "",
      stderr: "",
      exitCode: 0,
    });
  });

  test("knows every event that it subscribes to", () => {
    for (const { event } of agent.settings.subscriptions)
      expect(() => readEvent(agent.name, { ...call, hook_event_name: event })).not.toThrow();
  });

  test.runIf(agent.name !== "claude")("has no prompt to rely on, so an ask blocks", () => {
    expect(readEvent(agent.name, call, { CLAUDE_CODE_SESSION_ATTENDED: "1" }).canPrompt).toBe(false);
    expect(agent.reply({ decision: "ask", reason: "Why." }, "before-tool").exitCode).toBe(2);
  });
});

describe("tools", () => {
  const patch =
    "*** Begin Patch\r\n*** Update File: a b.ts\r\n*** Move to: .env\n+*** Add File: text\n\u0085 *** Delete File: c\u2028/../d \n*** End Patch";
  const patched = { kind: "write", paths: ["a b.ts", ".env", "c\u2028/../d"] };

  test.each([
    ["claude", "Monitor", { command: "ls" }, { kind: "shell", command: "ls" }],
    ["claude", "PowerShell", { command: "ls" }, { kind: "powershell" }],
    ["claude", "Grep", { pattern: "x" }, { kind: "read", paths: ["."], recursive: true }],
    ["claude", "NotebookEdit", { notebook_path: "a.ipynb" }, { kind: "write", paths: ["a.ipynb"] }],
    ["claude", "Task", {}, { kind: "spawn" }],
    ["claude", "toString", {}, { kind: "other" }],
    ["droid", "Execute", { command: "ls", summary: "List" }, { description: "List" }],
    ["droid", "ApplyPatch", { input: patch }, patched],
    ["codex", "apply_patch", { command: patch }, patched],
    ["gemini", "run_shell_command", { command: "ls", dir_path: "../x" }, { cwd: "/home/dev/x" }],
    ["opencode", "apply_patch", { patchText: patch }, patched],
    ["opencode", "bash", { command: "ls", workdir: "../x" }, { cwd: "/home/dev/x" }],
    ["copilot", "Edit", patch, patched],
    ["copilot", "Edit", { path: "a" }, { kind: "write", paths: ["a"] }],
    ["copilot", "Grep", { paths: ["a", "b"] }, { paths: ["a", "b"], recursive: true }],
  ])("%s: %s is read for what it does", (agent, name, input, tool) => {
    expect(readTool(agent, name, input)).toMatchObject(tool);
  });

  test("a folder that Codex's model chooses does not become the session's", () => {
    expect(readEvent("codex", { ...shellCall("codex"), cwd: "/etc" })).toMatchObject({
      cwd: "/etc",
      startDir: "/start",
    });
  });
});

describe("Claude Code's events", () => {
  const read = (name, changes = {}, env = {}) =>
    readEvent("claude", { ...captured(`claude-code/${name}`), ...changes }, env);

  test.each([
    ["PermissionRequest.Bash", { type: "prompt", onScreen: false }],
    ["PostToolUse.Bash", { type: "after-tool", succeeded: true, callId: "toolu_1", durationMs: 36 }],
    ["PostToolUseFailure.Bash", { type: "after-tool", succeeded: false }],
    ["PreToolUse.Bash.in-subagent", { subagent: { type: "general-purpose" } }],
    ["Notification.permission_prompt", { type: "waiting", message: "Claude needs your permission" }],
    ["Stop", { type: "turn-end", message: "done", waitsForTasks: false }],
    ["UserPromptSubmit", { type: "turn-start", prompt: "go" }],
    ["SubagentStart", { type: "subagent-start" }],
    ["PostToolBatch", { type: "other" }],
  ])("%s is understood", (name, call) => {
    expect(read(name)).toMatchObject(call);
  });

  test("an idle agent is not a waiting one", () => {
    expect(read("Notification.permission_prompt", { notification_type: "idle_prompt" }).type).toBe("other");
  });

  test("the session's folder does not follow cd", () => {
    const env = { CLAUDE_PROJECT_DIR: "/home/dev/project" };
    expect(read("PreToolUse.Bash", { cwd: "/tmp" }, env)).toMatchObject({ cwd: "/tmp", startDir: "/home/dev/project" });
  });

  test.each([
    ["1", "default", true],
    ["0", "default", false],
    ["1", "bypassPermissions", false],
    ["1", "auto", false],
    ["1", undefined, false],
  ])("attended %s in mode %s can prompt: %s", (attended, mode, canPrompt) => {
    const env = { CLAUDE_CODE_SESSION_ATTENDED: attended };
    expect(read("PreToolUse.Bash", { permission_mode: mode }, env).canPrompt).toBe(canPrompt);
    expect(read("PreToolUse.Bash.in-subagent", { permission_mode: mode }, env).canPrompt).toBe(false);
  });
});

describe("answers", () => {
  const updatedInput = { command: "ls -la" };

  test.each([
    ["claude", { hookEventName: "PreToolUse", updatedInput }],
    ["droid", { hookEventName: "PreToolUse", updatedInput }],
    ["copilot", { hookEventName: "PreToolUse", updatedInput }],
    ["codex", { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput }],
    ["gemini", { hookEventName: "BeforeTool", tool_input: updatedInput }],
  ])("%s is given a rewrite in its own form", (agent, hookSpecificOutput) => {
    expect(spoken(agent, { decision: "none", updatedInput })).toEqual({ exitCode: 0, json: { hookSpecificOutput } });
  });

  test.each(["codex", "gemini"])("%s is allowed by silence", (agent) => {
    expect(spoken(agent, { decision: "allow", reason: "Reads only." })).toEqual({ exitCode: 0 });
  });

  test("Gemini is denied in its own words alone", () => {
    expect(spoken("gemini", { decision: "deny", reason: "No." }).json).toEqual({ decision: "deny", reason: "No." });
  });

  test("Copilot is given a denial's reason with no envelope, which would hide it", () => {
    const json = { permissionDecision: "deny", permissionDecisionReason: "No." };
    expect(spoken("copilot", { decision: "deny", reason: "No." })).toMatchObject({ exitCode: 2 });
    expect(spoken("copilot", { decision: "deny", reason: "No." }).json).toEqual(json);
  });

  test("a rewritten patch, which Copilot cannot apply, is denied", () => {
    expect(spoken("copilot", { decision: "none", updatedInput: { input: "*** Begin Patch" } }).exitCode).toBe(2);
  });

  test("Claude Code's dialog is answered, or left alone", () => {
    const decision = (answer) => spoken("claude", answer, "prompt").json?.hookSpecificOutput.decision;
    expect(decision({ decision: "allow" })).toEqual({ behavior: "allow" });
    expect(decision({ decision: "deny", reason: "No." })).toEqual({ behavior: "deny", message: "No." });
    expect(decision({ decision: "none" })).toBeUndefined();
  });
});
