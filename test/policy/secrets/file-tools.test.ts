import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { claude } from "../../../src/agents/claude/claude.ts";
import { codex } from "../../../src/agents/codex.ts";
import { copilot } from "../../../src/agents/copilot.ts";
import { droid } from "../../../src/agents/droid.ts";
import { gemini } from "../../../src/agents/gemini.ts";
import { machineFacts } from "../../../src/policy/facts/machine-facts.ts";
import { judgeFileTool } from "../../../src/policy/paths/file-access.ts";
import { sandbox } from "../../support/fixtures.ts";
import { token } from "../../support/keys.ts";

const agents = { claude, codex, copilot, droid, gemini };
let box: ReturnType<typeof sandbox>;

beforeEach(() => {
  box = sandbox();
  for (const name of [".env", ".env.example", "api/secrets.json", "api/[id].json", "secrets/db", "src/a.json"])
    box.write(join(box.project, name), "A=1\n");
  box.write(join(box.project, ".cursor/mcp.json"), { env: { API_TOKEN: token } });
  box.write(join(box.project, ".mcp.json"), { env: { API_TOKEN: "${API_TOKEN}" } });
  box.write(join(box.userHome, ".zshrc"), `export API_TOKEN=${token}\n`);
  box.write(join(box.userHome, ".vimrc"), "set number\n");
  symlinkSync(".env", join(box.project, "link"));
});

function findings(agent: string, name: string, input: object) {
  const tool = agents[agent].readTool(name, input);
  const facts = machineFacts({ gateHome: box.home.dir, userHome: box.userHome, project: box.project });
  return "paths" in tool ? judgeFileTool({ ...tool, cwd: box.project, operation: tool.kind }, facts) : [];
}

const patch = "*** Begin Patch\n*** Update File: .env\n+A=2\n*** End Patch";

test.each([
  ["claude", "Read", { file_path: ".env" }],
  ["claude", "Read", { file_path: "link" }],
  ["claude", "Read", { file_path: ".cursor/mcp.json" }],
  ["claude", "Read", { file_path: "~/.ssh/config" }],
  ["claude", "Read", { file_path: "~/.zshrc" }],
  ["claude", "Write", { file_path: ".env.local" }],
  ["claude", "Edit", { file_path: ".env" }],
  ["claude", "Grep", { path: ".env" }],
  ["claude", "Grep", { path: "secrets" }],
  ["claude", "Grep", { path: ".cursor" }],
  ["claude", "Grep", { glob: "**/.env*" }],
  ["claude", "Grep", { glob: "*.ts,*.pem" }],
  ["claude", "Grep", { glob: "*.{ts,json}" }],
  ["claude", "Grep", { glob: "*" }],
  ["claude", "Glob", { path: "~/.ssh" }],
  ["claude", "Artifact", { file_path: ".env" }],
  ["claude", "Workflow", { scriptPath: ".env" }],
  ["codex", "apply_patch", { command: patch }],
  ["copilot", "Grep", { glob: ".env" }],
  ["droid", "Grep", { glob_pattern: ".env" }],
  ["gemini", "grep_search", { include_pattern: ".env" }],
  ["gemini", "read_many_files", { include: ["api/*"] }],
])("%s's %s of %j asks about a secret", (agent, name, input) => {
  expect(findings(agent, name, input)[0]).toMatchObject({ decision: "ask", rule: "secret" });
});

test.each([
  ["Read", { file_path: ".env.example" }],
  ["Read", { file_path: ".mcp.json" }],
  ["Read", { file_path: "api/[id].json" }],
  ["Read", { file_path: "~/.vimrc" }],
  ["Write", { file_path: ".env.example" }],
  ["Grep", {}],
  ["Grep", { glob: "*.{ts,tsx} !.env" }],
  ["Grep", { path: "src", glob: "*.json" }],
  ["Glob", { path: "secrets" }],
  ["Artifact", { action: "list" }],
  ["Artifact", { file_path: "index.html" }],
])("%s of %j is left to the agent", (name, input) => {
  expect(findings("claude", name, input)).toEqual([]);
});

test.each([
  ["Artifact", { action: "upload_asset", file_paths: ["a.png", "~/.tapgate/.env"] }],
  ["Artifact", { action: "read_asset", out_dir: "~/.tapgate" }],
  ["Projects", { method: "project_write", local_path: "~/.tapgate/.env" }],
  ["SendUserFile", { files: ["~/.tapgate/.env"] }],
  ["DesignSync", { files: [{ path: "a", localPath: "~/.tapgate/.env" }] }],
])("%s of %j is kept out of tapgate's home", (name, input) => {
  expect(findings("claude", name, input)).toMatchObject([{ decision: "deny", rule: "self-protection" }]);
});

test("an ordinary search asks only where it would print a line of a secret file that git does not ignore", () => {
  execFileSync("git", ["init", "--quiet", box.project], { env: box.env });
  box.write(join(box.project, ".gitignore"), ".env\n");
  box.write(join(box.project, ".env"), "MAIL_HOST=a\nDB_HOST=b\n");
  box.write(join(box.project, "api/.env.local"), "DB_HOST=b\n");
  const reasons = (input: object) => findings("claude", "Grep", input).map(({ reason }) => reason);
  const asked = ["api/.env.local holds secrets."];
  expect(reasons({ pattern: "^db_\\w+", output_mode: "content" })).toEqual(asked);
  expect(reasons({ pattern: "(?i)db_host", output_mode: "content" })).toContain(asked[0]);
  expect(findings("gemini", "grep_search", { pattern: "DB_HOST" })).toHaveLength(1);
  expect(reasons({ pattern: "MAIL_HOST", output_mode: "content" })).toEqual([]);
  expect(reasons({ pattern: "DB_HOST", output_mode: "content", path: "src" })).toEqual([]);
  expect(reasons({ pattern: "DB_HOST" })).toEqual([]);
});

test("a grant is for one file, a read's does not change it, and none uploads it", () => {
  const labels = (name: string, input: object) =>
    findings("claude", name, input).flatMap(({ coveredBy = [] }) => coveredBy.flat().map(({ label }) => label));
  const [read, change] = ["reading .env with file tools", "reading and changing .env with file tools"];
  expect(labels("Read", { file_path: "link" })).toEqual([read, change]);
  expect(labels("Grep", { glob: ".env" })).toEqual([read, change]);
  expect(labels("Write", { file_path: ".env" })).toEqual([change]);
  expect(labels("Artifact", { file_path: ".env" })).toEqual([]);
  expect(labels("Grep", { path: "~/.ssh" })).toEqual([]);
});
