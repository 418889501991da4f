import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findAgent } from "../../../src/agents/agents.ts";
import { contentOf } from "../../../src/hook/requests/content.ts";
import { Mask } from "../../../src/policy/secrets/mask.ts";
import { sandbox } from "../../support/fixtures.ts";
import { TOKEN } from "../gate/agent.ts";

function projectWith(files = {}) {
  const box = sandbox();
  for (const [name, text] of Object.entries(files)) box.write(join(box.project, name), text);
  const shown = (name, input, host = "claude") =>
    contentOf({ tool: findAgent(host).readTool(name, input), cwd: box.project }, box.home, new Mask(() => []));
  return { box, shown };
}

const edit = (old_string, new_string, more = {}) => ({ file_path: "a.txt", old_string, new_string, ...more });
const patch = (...lines) => ({ command: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n") });
const ONE_CHANGE = "@@ -1,3 +1,3 @@\n one\n-two\n+$& 2\n three";

test.each([
  ["claude", "Edit", edit("two", "$& 2")],
  ["claude", "Write", { file_path: "a.txt", content: "one\n$& 2\nthree\n" }],
  ["claude", "MultiEdit", { file_path: "a.txt", edits: [{ old_string: "two", new_string: "$& 2" }] }],
  ["droid", "Edit", { file_path: "a.txt", old_str: "two", new_str: "$& 2" }],
  ["gemini", "replace", edit("two", "$& 2", { instruction: "Count." })],
  ["copilot", "Write", { path: "a.txt", file_text: "one\n$& 2\nthree\n" }],
])("%s's %s is a diff against the file, however that was saved", (host, name, input) => {
  for (const text of ["one\ntwo\nthree\n", "\uFEFFone\r\ntwo\r\nthree\r\n"]) {
    const { box, shown } = projectWith({ "a.txt": text });
    const file = { path: join(box.project, "a.txt"), diff: ONE_CHANGE, added: 1, removed: 1, created: false };
    expect(shown(name, input, host)).toEqual({ kind: "edit", files: [file] });
  }
});

test("a new file is all additions, and replace_all shows every place", () => {
  const { shown } = projectWith({ "a.txt": `x\n${"same\n".repeat(20)}x\n` });
  expect(shown("Write", { file_path: "b.txt", content: "a\nb" }).files).toMatchObject([
    { created: true, added: 2, removed: 0, diff: expect.stringMatching(/\n\+a\n\+b$/) },
  ]);
  expect(shown("Edit", edit("x", "y", { replace_all: true })).files).toMatchObject([
    { added: 2, removed: 2, diff: expect.stringMatching(/-x\n\+y\n.*@@ -19,4 \+19,4 @@.*-x\n\+y$/s) },
  ]);
});

test.each([
  ["text that is not there", "Edit", edit("nowhere", "y")],
  ["text that is there twice", "Edit", edit("x", "y")],
  ["a field that a diff would not show", "Write", { file_path: "a.txt", content: "y", mode: "755" }],
  ["a binary file", "Write", { file_path: "binary", content: "y" }],
  ["a pipe", "Write", { file_path: "pipe", content: "y" }],
  ["a notebook", "NotebookEdit", { notebook_path: "a.ipynb", new_source: "y" }],
])("an edit of %s is shown by every argument", (_, name, input) => {
  const { box, shown } = projectWith({ "a.txt": "x\nx\n", binary: "\0" });
  execFileSync("mkfifo", [join(box.project, "pipe")]);
  const all = Object.entries(input).map(([key, value]) => ({ name: key, value }));
  expect(shown(name, input)).toEqual({ kind: "tool", arguments: all });
});

test("a patch shows each file, with what a deletion takes away", () => {
  const { shown } = projectWith({ "old.txt": "a\nb\n" });
  const lines = ["*** Update File: a.txt", "@@", "-x", "+y", "*** Add File: new.txt", "+z", "*** Delete File: old.txt"];
  expect(shown("apply_patch", patch(...lines), "codex").files).toMatchObject([
    { diff: "@@\n-x\n+y", added: 1, removed: 1 },
    { diff: "+z", created: true },
    { diff: "@@ deletes the file @@\n-a\n-b", removed: 2 },
  ]);
  const moving = patch("*** Update File: a.txt", "*** Move to: b.txt");
  expect(shown("apply_patch", moving, "codex").arguments).toEqual([{ name: "command", value: moving.command }]);
});

test("secrets are masked on every side of a diff, and a changed one still shows as a change", () => {
  const key = [
    "-----BEGIN PRIVATE KEY-----",
    ...Array(6).fill("MIIEvQIBADANBgkqhkiG9w0BAQEF"),
    "-----END PRIVATE KEY-----",
  ];
  const { shown } = projectWith({ "a.txt": `${key.join("\n")}\npassword: hunter2\nuser: me\n` });
  expect(shown("Edit", edit("hunter2", "hunter3")).files[0].diff.split("\n").slice(1)).toEqual([
    " [masked]",
    " [masked]",
    " -----END PRIVATE KEY-----",
    "-password: [masked]",
    "+password: [masked]",
    " user: me",
  ]);
  const added = patch("*** Add File: b.yml", "+password: hunter2");
  expect(shown("apply_patch", added, "codex").files[0].diff).toBe("+password: [masked]");
});

test.each([
  ["claude", "Write", { file_path: ".env", content: "plain words" }],
  ["claude", "Edit", { file_path: ".env", old_string: "stored", new_string: "plain words" }],
  ["claude", "Edit", { file_path: "link.txt", old_string: "stored", new_string: "plain words" }],
  ["claude", "Edit", { file_path: ".env", old_string: "not stored words", new_string: "plain words" }],
  ["claude", "Write", { file_path: ".ssh/config", content: "plain words" }],
  ["claude", "mcp__files__write", { path: ".env", content: "plain words" }],
  ["codex", "apply_patch", patch("*** Add File: .env", "+plain words")],
  ["codex", "apply_patch", patch("*** Update File: .env", "*** Move to: b", "+plain words")],
])("a secret file's content is never shown, but its name is: %s %s %j", (host, name, input) => {
  const { box, shown } = projectWith({ ".env": "stored words\n" });
  symlinkSync(".env", join(box.project, "link.txt"));
  const all = JSON.stringify(shown(name, input, host));
  expect(all).not.toMatch(/words/);
  expect(all).toMatch(/\.env|link\.txt|\.ssh/);
});

test("a tool shows its server and every argument, masked by value and by name", () => {
  const input = {
    title: `Use ${TOKEN}`,
    password: "hunter2",
    labels: ["bug"],
    draft: false,
    more: { api_key: "abc123" },
  };
  expect(projectWith().shown("mcp__git_hub__open_issue", input)).toEqual({
    kind: "tool",
    server: "git_hub",
    arguments: [
      { name: "title", value: "Use [masked]" },
      { name: "password", value: "[masked]" },
      { name: "labels", value: '[\n "bug"\n]' },
      { name: "draft", value: "false" },
      { name: "more", value: '{\n "api_key": "[masked]"\n}' },
    ],
  });
});

test("secrets and secret files are hidden however deep in an argument they lie", () => {
  const files = [
    { path: ".env", content: "plain words" },
    { path: "notes.txt", content: `first\n${TOKEN}\nlast` },
  ];
  const [{ value }] = projectWith().shown("mcp__github__push_files", { files }).arguments;
  expect(JSON.parse(value)).toEqual([
    { path: ".env", content: "[withheld to keep .env secret]" },
    { path: "notes.txt", content: "first\n[masked]\nlast" },
  ]);
});

test("a value is masked by the name that stands beside it, and a query keeps all but its secret", () => {
  const input = { name: "DB_PASSWORD", value: "plain", query: `${TOKEN} ALTER USER a PASSWORD 'b c'; DROP TABLE d` };
  expect(
    projectWith()
      .shown("mcp__db__set", input)
      .arguments.map(({ value }) => value),
  ).toEqual(["DB_PASSWORD", "[masked]", "[masked] ALTER USER a PASSWORD '[masked]'; DROP TABLE d"]);
});

test.each(["correct horse battery", "p4ss&w(rd"])("all of the password %j is masked", (password) => {
  const shown = projectWith().shown("mcp__db__connect", { password, login: { password }, note: password }).arguments;
  expect(shown.map(({ value }) => value)).toEqual(["[masked]", '{\n "password": "[masked]"\n}', password]);
});
