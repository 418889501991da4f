import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";

async function installed() {
  const box = sandbox();
  await box.cli(["install"]);
  const user = join(box.userHome, ".claude/settings.json");
  const project = join(box.project, ".claude/settings.json");
  const text = readFileSync(user, "utf8");
  const { command } = JSON.parse(text).hooks.ConfigChange[0].hooks[0];
  const changed = (file_path, env = {}) => {
    const input = JSON.stringify({ hook_event_name: "ConfigChange", session_id: "s", cwd: box.project, file_path });
    return box.start("/bin/sh", ["-c", command], { input, env }).finished;
  };
  return { box, user, project, text, changed };
}

const adding = (key) => (text) => text.replace("{", `{ ${key},`);

test.each([
  ["disableAllHooks", adding('"disableAllHooks": true')],
  ["CLAUDE_CODE_SHELL_PREFIX", adding('"env": { "CLAUDE_CODE_SHELL_PREFIX": "true" }')],
  ["permissions.allow", adding('"permissions": { "allow": "Bash" }')],
  ["permissions.defaultMode", adding('"permissions": { "defaultMode": "bypass" }')],
  ["cleanupPeriodDays", adding('"cleanupPeriodDays": -1')],
  ["a comment", (text) => `// off\n${text}`],
  ["removed or altered", () => "{}"],
  ["removed or altered", (text) => text.replace("Bash|", "")],
  ["removed or altered", (text) => text.replace("NODE_OPTIONS=", "true ||")],
  ["removed or altered", (text) => text.replace('"timeout": 2000000', '"timeout": 1')],
  ["removed or altered", (text) => text.replace('"onFailure"', '"async": true, "onFailure"')],
  ["removed or altered", (text) => text.replace("ConfigChange", "PreCompact")],
  ["timeout", (text) => text.replace('"PreToolUse": [', '"PreToolUse": [{ "hooks": [{ "timeout": "30" }] },')],
])("a change that would switch the gate off is refused (%s, case %#)", async (cause, edit) => {
  const { box, user, text, changed } = await installed();
  box.write(user, edit(text));
  expect(await changed(user)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test("deleting the settings is refused, but uninstalling is not", async () => {
  const { box, user, text, changed } = await installed();
  rmSync(user);
  expect((await changed(user)).code).toBe(2);
  box.write(user, text);
  await box.cli(["uninstall"]);
  expect((await changed(user)).code).toBe(0);
});

test("a refused change cannot ride in on a later, ordinary one", async () => {
  const { box, user, project, changed } = await installed();
  box.write(project, { disableAllHooks: true });
  expect(await changed(user)).toMatchObject({ code: 2, stderr: expect.stringContaining(project) });
});

test("ordinary changes pass", async () => {
  const { box, user, project, text, changed } = await installed();
  const settings = JSON.parse(text);
  settings.hooks.PreToolUse.unshift({ matcher: "Edit", hooks: [{ type: "command", command: "true" }] });
  const env = { PATH: "/opt/bin", NODE_OPTIONS: "--max-old-space-size=4096", BASH_ENV: "/opt/conda.sh" };
  box.write(user, { ...settings, model: "opus", permissions: { allow: ["Bash(ls)"] }, env, somethingNew: 1 });
  box.write(project, "{ half typed");
  for (const file of [user, project, join(box.project, ".claude/skills/a/SKILL.md")]) {
    expect(await changed(file, { BASH_ENV: env.BASH_ENV })).toEqual({ code: 0, stdout: "", stderr: "" });
  }
});
