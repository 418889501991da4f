import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REWRITES } from "../../../src/base/config/config.ts";
import { sandbox } from "../../support/fixtures.ts";
import { agentIn, before, TOKEN } from "../gate/agent.ts";

function rewriting(config = {}) {
  const box = sandbox();
  // Before a commit, the gate asks git what it would hold.
  execFileSync("git", ["init", "--quiet", box.project]);
  box.configure({ profile: "relaxed", allow: ["rm *", "git commit *"], rewrites: REWRITES, ...config });
  return { box, agent: agentIn(box) };
}

const heredoc = (subject) => `git commit -m "$(cat <<'EOF'\n${subject}\n\nWhy.\nEOF\n)"`;

test.each([
  ["ll src && la", "ls -lah src && ls -la", /`ll` became `ls -lah`.*`la` became `ls -la`/],
  ["ls > test-output.txt", "ls > /tmp/test-output.txt", /test-output.txt goes to \/tmp/],
  ["rm a.txt", "rm -i a.txt", /removes nothing and still reports success/],
  ['git commit -m "fix auth bug"', 'git commit -m "[fix] fix auth bug (PROJ-123)"', /\[fix\] fix auth bug/],
  ['git commit -am "add login"', 'git commit -am "[feat] add login (PROJ-123)"', /\[feat\] add login/],
  [heredoc("fix auth bug"), heredoc("[fix] fix auth bug (PROJ-123)"), /\[fix\] fix auth bug/],
])("%j becomes %j once, with its other fields, and the agent is told", async (command, result, told) => {
  const { agent } = rewriting();
  const fields = { description: "why", timeout: 9000, run_in_background: true };
  const answer = await agent.bash(command, fields);
  expect(answer).toMatchObject({ code: 0, decision: "allow", context: expect.stringMatching(told) });
  expect(answer.input).toEqual({ command: result, ...fields });
  expect(agent.spool()).toMatchObject([{ outcome: "allowed", command: result }]);
  expect(await agent.bash(result)).toMatchObject({ decision: "allow", input: undefined, context: undefined });
});

test("each is off until it is named", async () => {
  const { box, agent } = rewriting({ rewrites: ["modify-bash"] });
  const answers = await Promise.all([
    agent.bash("rm a.txt"),
    agent.bash("git commit -m fix"),
    agent.send(before("Write", { file_path: join(box.project, "util.ts") })),
  ]);
  expect(answers).toMatchObject(Array(3).fill({ code: 0, input: undefined }));
});

test("quoted text is left alone, and a secret gets a warning that does not repeat it", async () => {
  const { agent } = rewriting();
  expect(await agent.bash("echo 'll; rm a'")).toMatchObject({ decision: "allow", input: undefined });
  const answer = await agent.bash(`echo ${TOKEN}`);
  expect(answer).toMatchObject({ input: undefined, context: expect.stringContaining("seems to hold a secret") });
  expect(answer.stdout).not.toContain(TOKEN);
});

test("the commit's style and co-author come from the settings", async () => {
  const { agent } = rewriting({ commit: { style: "colon", coAuthor: "Agent <agent@example.com>" } });
  expect((await agent.bash('git commit -m "fix auth bug"')).input.command).toBe(
    'git commit -m "fix: fix auth bug (PROJ-123)\n\nCo-Authored-By: Agent <agent@example.com>"',
  );
});

test("a block on the original or on the result blocks", async () => {
  const { agent } = rewriting({ deny: ["ll *", "ls -la"] });
  expect(await agent.bash("rm -rf build")).toMatchObject({ code: 2, input: undefined });
  expect(await agent.bash("ll")).toMatchObject({ code: 2, input: undefined });
  expect(await agent.bash("la")).toMatchObject({ code: 2, reason: expect.stringMatching(/rewritten by modify-bash/) });
  expect(agent.spool().map(({ outcome, command }) => [outcome, command])).toEqual([
    ["blocked", "rm -rf build"],
    ["blocked", "ll"],
    ["blocked", "ls -la"],
  ]);
});

test("a new file leaves the root with its whole content, and the host still decides on it", async () => {
  const { box, agent } = rewriting({ folders: { source: "lib" } });
  const content = "é\n".repeat(1_000_000);
  const answer = await agent.send(before("Write", { file_path: join(box.project, "util.ts"), content }));
  expect(answer).toMatchObject({ code: 0, decision: undefined, context: expect.stringMatching(/lib\/util.*prettier/) });
  expect(answer.input.file_path).toBe(join(box.project, "lib", "util.ts"));
  expect(answer.input.content === content).toBe(true);
});

test("a relative path counts from the call's folder, in whichever field the host gives it", async () => {
  const { box, agent } = rewriting();
  const options = { args: ["--host", "copilot"], cwd: box.root };
  expect((await agent.send(before("Write", { path: "notes.md", file_text: "a" }), options)).input).toEqual({
    path: "docs/working/notes.md",
    file_text: "a",
  });
});

test("existing files, edits and what belongs in the root stay", async () => {
  const { box, agent } = rewriting();
  box.write(join(box.project, "old.ts"), "");
  const calls = [
    ...["old.ts", "README.md", "package.json"].map((file_path) => before("Write", { file_path })),
    before("Edit", { file_path: "new.ts", old_string: "a", new_string: "b" }),
  ];
  for (const call of calls) expect(await agent.send(call)).toMatchObject({ code: 0, stdout: "" });
});

test("a file is not moved into a protected place", async () => {
  const { box, agent } = rewriting({ folders: { source: "../.tapgate" } });
  expect(await agent.send(before("Write", { file_path: join(box.project, "util.ts") }))).toMatchObject({ code: 2 });
});
