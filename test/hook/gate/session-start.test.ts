import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";
import { agentIn, before } from "./agent.ts";

test.each([
  ["claude", "PreToolUse", "Bash"],
  ["codex", "PreToolUse", "Bash"],
  ["droid", "PreToolUse", "Execute"],
  ["gemini", "BeforeTool", "run_shell_command"],
  ["copilot", "PreToolUse", "Bash"],
])("in %s, only what was made since the session began may be replaced", async (host, event, tool) => {
  const box = sandbox();
  const agent = agentIn(box);
  const args = ["--host", host];
  box.configure({ profile: "relaxed" });
  await box.start("git", ["init", "--quiet"]).finished;
  box.write(join(box.project, "old.md"), "notes");
  utimesSync(join(box.project, "old.md"), 1, 1);
  await agent.send({ hook_event_name: "SessionStart", source: "startup" }, { args });
  box.write(join(box.project, "new.md"), "draft");

  const isRefused = async (command: string, session_id = "s1") => {
    const payload = { ...before(tool, { command }), hook_event_name: event, session_id };
    const { stdout, code } = await agent.send(payload, { args });
    return code === 2 || stdout.includes('"deny"');
  };
  expect(await isRefused("ls > new.md")).toBe(false);
  expect(await isRefused("ls > old.md")).toBe(true);
  expect(await isRefused("ls > new.md", "one whose start was not seen")).toBe(true);
});
