import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { token } from "../../support/keys.ts";
import { repository } from "../../support/repository.ts";
import { judge } from "../judge.ts";

const settings = (value: string) => JSON.stringify({ mcpServers: { a: { env: { API_TOKEN: value } } } });

function asking(commands: string[], { cwd, userHome }: { cwd: string; userHome: string }) {
  return commands.filter((command) => judge(command, { cwd, userHome }).decision !== "allow");
}

test("any agent's settings ask only while they hold a credential", () => {
  const names = `.mcp.json .vscode/mcp.json .gemini/settings.json .factory/mcp.json web/.claude/settings.json
    opencode.json .github/copilot/settings.local.json .kiro/settings/mcp.json .codex/config.toml`.split(/\s+/);
  const commands = [...names.map((name) => `cat ${name}`), "grep -r a .", "head .vscode/*", "wc < .mcp.json"];
  const holding = (value: string) =>
    repository({ files: Object.fromEntries(names.map((name) => [name, settings(value)])) });
  expect(asking(commands, holding(token))).toEqual(commands);
  expect(asking(commands, holding("${API_TOKEN}"))).toEqual([]);
});

test("git asks before it prints such a file, as it is or as it was", () => {
  const project = repository({ committed: { ".mcp.json": settings(token), "a.md": "" } });
  const named = ["git show HEAD:.mcp.json", "git log -p -- .mcp.json", "git cat-file -p HEAD:.mcp.json"];
  const unnamed = ["git show", "git diff HEAD~", "git grep TOKEN", "git log -p"];
  const others = ["git log", "git diff --stat", "git diff a.md", "git show HEAD:a.md", "grep -r --include=*.md a ."];
  expect(asking([...named, ...unnamed, ...others], project)).toEqual([...named, ...unnamed]);
  project.write({ ".mcp.json": settings("${API_TOKEN}") });
  expect(asking(named, project)).toEqual(named);
});

test("git asks about one in a package's folder too", () => {
  const project = repository({ committed: { "apps/web/.cursor/mcp.json": settings(token), "docs/a.md": "" } });
  expect(asking(["git show", "git log -p apps", "git log -p docs"], project)).toEqual(["git show", "git log -p apps"]);
});

test("git diff asks once a key is put in a tracked .env, and not for one that git does not track", () => {
  const project = repository({ committed: { ".env": "PORT=1\n", "a.md": "" }, files: { ".env.local": `A=${token}` } });
  const commands = ["git diff", "git diff a.md", "git diff --stat", "git show"];
  expect(asking(commands, project)).toEqual([]);
  project.write({ ".env": `A=${token}\n` });
  expect(asking(commands, project)).toEqual(["git diff"]);
});

test("an untracked one does not keep git from showing changes", () => {
  expect(asking(["git diff", "git grep a"], repository({ files: { ".mcp.json": settings(token) } }))).toEqual([]);
});

const showAll = [
  "git config -l",
  "git config --get-regexp .",
  "cat .git/config",
  "grep -r a .",
  "git config -f .git/config -l",
];
const showRemotes = ["git remote -v", "git remote show -n origin", "git ls-remote", "git config remote.origin.url"];
const showOthers = ["git remote", "git config user.name", "git config --get-regexp '^alias'"];
const commands = [...showAll, ...showRemotes, ...showOthers];

test.each([
  ["remote.origin.url", `https://${token}@example.com/a.git`, [...showAll, ...showRemotes]],
  ["remote.origin.url", "https://me:hunter22@example.com/a.git", [...showAll, ...showRemotes]],
  ["http.https://example.com/.extraheader", `AUTHORIZATION: basic ${btoa(`x:${token}`)}`, showAll],
  ["remote.origin.url", "https://me@example.com/a.git", []],
  ["credential.helper", "osxkeychain", []],
  ["user.signingkey", "3AA5C34371567BD2", []],
])("git's setting %s makes just the commands that would print a credential ask", (key, value, expected) => {
  const project = repository();
  project.git("config", key, value);
  project.git("config", "--add", "remote.origin.url", "git@example.com:a/b.git");
  expect(asking(commands, project)).toEqual(expected);
});

test("so does a credential in the user's own settings, or in a file that they include", () => {
  const project = repository();
  writeFileSync(join(project.userHome, ".gitconfig"), "[include]\npath = work\n");
  writeFileSync(join(project.userHome, "work"), `[url "https://${token}@example.com/"]\ninsteadOf = a:\n`);
  const printing = ["git remote -v", "git config --global --list"];
  expect(asking([...printing, "git config user.name"], project)).toEqual(printing);
});
