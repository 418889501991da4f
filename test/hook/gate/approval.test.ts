import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate } from "../../support/gate.ts";
import { buttonsOf } from "../../support/telegram/server.ts";
import { after, agentIn, before, TOKEN } from "./agent.ts";

async function withOwner(config = {}, plugin = "") {
  const { box, telegram } = await gate();
  const agent = agentIn(box);
  box.configure({ ...config, plugins: plugin ? [agent.plugin("sample", plugin)] : [] });

  /** Sends a call that asks, and has the owner press a button on its card. */
  async function answered(payload, label = "Approve") {
    const answer = agent.send(payload);
    const card = await telegram.card();
    const { text, buttons } = { text: card.text, buttons: buttonsOf(card).join() };
    telegram.press(card, label);
    return { ...(await answer), text, buttons };
  }
  return { box, telegram, agent, answered };
}

const bash = (command, more = {}) => before("Bash", { command, ...more });
const asking = (event) => `on("${event}", () => ({ success: true, ask: true, message: "It is Friday." }));`;

test("a plugin sends a harmless command to the owner, who gets no grant to offer and whose no stands", async () => {
  const { answered } = await withOwner({}, asking("PreCommand"));
  const yes = await answered(bash("ls"));
  expect(yes).toMatchObject({ code: 0, decision: "allow", text: expect.stringContaining("It is Friday.") });
  expect(yes.buttons).not.toMatch(/session|Always/);
  expect(await answered(bash("ls"), "Deny")).toMatchObject({ code: 2, decision: "deny" });
});

test("a grant does not answer for a plugin", async () => {
  const { agent, answered } = await withOwner({}, ";");
  await answered(bash("frobnicate"), "Always");
  expect(await agent.bash("frobnicate")).toMatchObject({ decision: "allow" });
  agent.plugin("sample", asking("PreToolUse"));
  expect(await answered(bash("frobnicate"), "Deny")).toMatchObject({ decision: "deny" });
});

test("a plugin can ask about a file, and the card shows the change", async () => {
  const { answered } = await withOwner({}, asking("PreWrite"));
  const answer = await answered(before("Write", { file_path: "a.txt", content: "hello" }));
  expect(answer).toMatchObject({ decision: "allow", text: expect.stringMatching(/a\.txt \+1 −0\n\+hello/) });
});

test("approval runs last: the card shows what the lowest handler left, and that is what runs", async () => {
  const { agent, answered } = await withOwner(
    { rewrites: ["modify-bash"] },
    `on("PreToolUse", () => ({ success: true, ask: true, data: { metadata: { kept: true } } }), "critical");
    on("PreCommand", ({ command }) => ({ success: true, updatedInput: { command: command.command + " -t" } }), "lowest", { closing: true });
    on("PostCommand", ({ metadata }) => note(metadata));`,
  );
  const answer = await answered(bash("ll", { timeout: 5 }));
  expect(answer.text.split("\n")[0]).toBe("ls -lah -t");
  expect(answer).toMatchObject({ decision: "allow", input: { command: "ls -lah -t", timeout: 5 } });
  await agent.send(after("Bash", answer.input));
  expect(agent.notes()).toEqual([{ kept: true }]);
});

test("the owner is not asked about a call that a later handler blocks", async () => {
  const block = `on("PreCommand", () => ({ success: true, abort: true }), "lowest");`;
  const { agent, telegram } = await withOwner({}, asking("PreToolUse") + block);
  expect(await agent.bash("git push")).toMatchObject({ reason: expect.stringContaining("Blocked by sample") });
  expect(telegram.messages.flatMap(buttonsOf)).toEqual([]);
});

test.each([
  ["modify-bash", "ll; frobnicate", "ls -lah; frobnicate"],
  ["confirm-rm", "rm a.txt", "rm -i a.txt"],
  ["modify-git-commit", 'git commit -m "fix auth bug"', 'git commit -m "[fix] fix auth bug (PROJ-123)"'],
])("with %s the card shows the final command, and the agent is told", async (name, command, final) => {
  const { answered } = await withOwner({ rewrites: [name] });
  const answer = await answered(bash(command));
  expect(answer.text.split("\n")[0]).toBe(final);
  expect(answer).toMatchObject({
    decision: "allow",
    input: { command: final },
    context: expect.stringContaining(name),
  });
});

test("PowerShell reaches the owner, with no grant to offer", async () => {
  const answer = await (await withOwner()).answered(before("PowerShell", { command: "Get-Date" }));
  expect(answer).toMatchObject({ decision: "allow", buttons: expect.not.stringMatching(/session|Always/) });
});

test("a secret is masked on the card and in every file, but stays in the command that runs", async () => {
  const { box, telegram, answered } = await withOwner(
    { rewrites: ["modify-bash"] },
    `on("PreCommand", ({ command }) => ({ success: true, ask: true, message: "About " + command.command }))`,
  );
  const answer = await answered(bash(`ll; deploy --token ${TOKEN}`, { description: `Deploy with ${TOKEN}` }));
  expect(answer.text).toContain("deploy --token [masked]");
  expect(answer.input.command).toContain(TOKEN);
  expect(JSON.stringify(telegram.messages)).not.toContain(TOKEN);
  expect((await box.start("grep", ["-rlF", "deploy --token [masked]", box.home.dir]).finished).stdout).not.toBe("");
  expect((await box.start("grep", ["-rlF", TOKEN, box.home.dir]).finished).stdout).toBe("");
});

test("the card says what an rm covers, what a script runs and what a push sends", async () => {
  const { box, answered } = await withOwner();
  for (const file of ["a", "b", "deep/c"]) box.write(join(box.project, "old", file), "");
  box.write(join(box.project, "package.json"), { scripts: { deploy: "upload dist" } });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], {
      cwd: box.project,
      env: box.env,
    });
  git("init", "--quiet");
  git("remote", "add", "origin", "../remote.git");
  git("commit", "--allow-empty", "-m", "First");
  const shown = async (command) => (await answered(bash(command), "Deny")).text;

  expect(await shown("cd old && rm -r deep a")).toContain("Deletes uncommitted work in 2 files: old/deep/c, old/a");
  expect(await shown("npm run deploy")).toContain("Script deploy runs: upload dist");
  expect(await shown("git push origin HEAD:main")).toMatch(/Sends 1 commit to origin\/main \(new\): \w+ First/);
  box.configure({ allow: ["git checkout other"] });
  expect(await shown("git checkout other && git push origin HEAD:main")).not.toContain("Sends");
});
