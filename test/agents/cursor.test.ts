// Cursor's client needs an account, so these payloads follow its docs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cursor } from "../../src/agents/cursor.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { decisions, startHook } from "../support/service.ts";

const sample = JSON.parse(readFileSync(new URL("../fixtures/payloads/cursor/pre-tool.json", import.meta.url), "utf8"));
const { tool_name, tool_input, tool_use_id, ...common } = sample;
const shell = (command, id = "c1") => ({ tool_name: "Shell", tool_input: { command }, tool_use_id: id });
const read = (fields) => cursor.readEvent({ ...common, ...fields }, { env: {}, cwd: "/home/dev/.cursor" });

async function send(box, entry, fields) {
  const payload = { ...common, workspace_roots: [box.project], ...fields };
  const { code, stdout } = await startHook(box, payload, ["--host", entry]).finished;
  return { code, ...(stdout && JSON.parse(stdout)) };
}

describe.each(["cursor", "claude"])("through the entry of %s", (entry) => {
  test("a harmless command runs, and a forbidden one is refused in Cursor's words", async () => {
    const box = sandbox();
    expect(await send(box, entry, shell("ls"))).toEqual({ code: 0, permission: "allow" });
    const reason = expect.stringContaining("tapgate blocked this");
    expect(await send(box, entry, shell("sudo ls"))).toEqual({
      code: 2,
      permission: "deny",
      user_message: reason,
      agent_message: reason,
    });
    expect(await decisions(box)).toMatchObject([
      { agent: "cursor", project: box.project, outcome: "allowed" },
      { agent: "cursor", outcome: "blocked" },
    ]);
  });

  test("file tools are guarded, and other tools go on", async () => {
    const box = sandbox();
    const use = async (tool_name, tool_input) => (await send(box, entry, { tool_name, tool_input })).permission;
    expect(await use("Write", { file_path: join(box.project, "a.ts"), content: "" })).toBe("allow");
    expect(await use("MCP:search", { query: "a" })).toBe("allow");
    expect(await use("Delete", { file_path: join(box.userHome, ".cursor/hooks.json") })).toBe("deny");
    expect(await use("Read", { path: join(box.userHome, ".ssh/id_ed25519") })).toBe("deny");
    expect(await use("Shell", {})).toBe("deny");
  });

  test("no other event holds it up", async () => {
    const box = sandbox();
    const on = (hook_event_name, fields = {}) => send(box, entry, { hook_event_name, ...fields });
    expect(await on("sessionStart")).toEqual({
      code: 0,
      additional_context: expect.stringContaining("Always blocked"),
    });
    expect(await on("beforeSubmitPrompt", { prompt: "go" })).toEqual({ code: 0, continue: true });
    expect(await on("subagentStart")).toEqual({ code: 0, permission: "allow" });
    expect(await on("postToolUse", shell("ls"))).toEqual({ code: 0 });
    for (const event of ["subagentStop", "preCompact", "stop", "sessionEnd"])
      expect(await on(event)).toEqual({ code: 0 });
  });
});

describe("a call that meets both entries", () => {
  test.each([
    ["Approve", "allow", "approved"],
    ["Deny", "deny", "denied"],
  ])("at once has one card, and %s answers both", async (button, permission, outcome) => {
    const { box, telegram } = await gate();
    const answers = ["cursor", "claude"].map((entry) => send(box, entry, shell("touch marker")));
    await telegram.tap(await telegram.card(), button);
    expect(await Promise.all(answers)).toMatchObject([{ permission }, { permission }]);
    expect(await decisions(box)).toMatchObject([{ outcome }]);
    expect(telegram.messages.filter(({ text }) => text.includes("touch marker"))).toHaveLength(1);
  });

  test("in turn is recorded once, and its answer serves no other call", async () => {
    const box = sandbox();
    box.configure({ allow: ["touch marker"] });
    for (const entry of ["cursor", "claude", "cursor"]) await send(box, entry, shell("touch marker"));
    expect(await decisions(box)).toHaveLength(2);
    box.configure({ deny: ["touch marker"] });
    expect(await send(box, "claude", shell("touch marker", "c2"))).toMatchObject({ permission: "deny" });
    expect(await send(box, "cursor", shell("touch marker"))).toMatchObject({ permission: "deny" });
  });
});

test.each([
  [{ ...shell("ls"), tool_input: { command: "ls", working_directory: "/srv" } }, { tool: { cwd: "/srv" } }],
  [{ ...shell("ls"), tool_input: { command: "ls", cwd: "src" } }, { tool: { cwd: "/home/dev/project/src" } }],
  [{ ...shell("ls"), workspace_roots: ["/a", "/b"], cwd: "/b/src" }, { startDir: "/b" }],
  [
    { ...shell("ls"), hook_event_name: "postToolUse", tool_output: '{"exitCode":2}', duration: 5 },
    { type: "after-tool", succeeded: false, durationMs: 5 },
  ],
  [{ hook_event_name: "stop", status: "error" }, { type: "turn-failure" }],
])("%j is understood", (fields, event) => {
  expect(read(fields)).toMatchObject(event);
});
