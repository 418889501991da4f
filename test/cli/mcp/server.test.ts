import { expect, test } from "vitest";
import { listRegistered, storeRegistered } from "../../../src/hook/plugins/registered-rules.ts";
import { agentIn, TOKEN } from "../../hook/gate/agent.ts";
import { sandbox } from "../../support/fixtures.ts";
import { connectMcp } from "./client.ts";

async function setUp() {
  const box = sandbox();
  return { box, agent: agentIn(box), ...(await connectMcp(box)) };
}

test("offers exactly five tools, and says what each takes", async () => {
  const { tools } = await (await setUp()).client.listTools();
  expect(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema.required ?? []]))).toEqual({
    request_approval: ["action"],
    check_command: ["command"],
    hooks_list: [],
    hooks_stats: [],
    hooks_register: ["name", "pattern", "action"],
  });
});

test("check_command gives the policy's verdict under the config of the moment, and records nothing", async () => {
  const { box, agent, call } = await setUp();
  const check = (command) => call("check_command", { command });
  expect(await check("ls")).toMatchObject({ decision: "allow", risk: "low" });
  expect(await check("sudo ls")).toMatchObject({ decision: "deny", rule: "privilege" });
  expect(await check("frobnicate")).toMatchObject({ decision: "ask", reason: expect.stringContaining("frobnicate") });
  expect(await call("check_command", { command: "cat .env", cwd: box.home.dir })).toMatchObject({ decision: "deny" });
  box.configure({ allow: ["frobnicate"] });
  expect(await check("frobnicate")).toMatchObject({ decision: "allow" });
  box.configure("{");
  expect(await check("ls")).toEqual({ error: expect.stringContaining("config.json, line 1") });
  expect(agent.spool()).toEqual([]);
});

test("hooks_list and hooks_stats tell of the hook's own processes", async () => {
  const { box, agent, call } = await setUp();
  box.configure({ plugins: [agent.plugin("noisy", `console.log("noise"); on("PreCommand", () => note(1))`)] });
  await agent.bash("ls");
  const noisy = { name: "noisy", event: "PreCommand" };
  expect((await call("hooks_list")).hooks).toContainEqual(expect.objectContaining(noisy));
  expect((await call("hooks_stats")).hooks).toContainEqual(expect.objectContaining({ ...noisy, executions: 1 }));
});

test("a registered rule is stored, listed, on record, and binds the hook even against an allow", async () => {
  const { box, agent, call } = await setUp();
  box.configure({ allow: ["ls *", "pwd"] });
  await call("hooks_register", { name: "no-ls", pattern: "ls *", action: "block", reason: "Use find." });
  await call("hooks_register", { name: "pwd", pattern: "pwd", action: "ask", priority: "high" });

  expect((await call("hooks_list")).registered.map(({ name }) => name)).toEqual(["pwd", "no-ls"]);
  expect(agent.spool()).toMatchObject([{ message: expect.stringContaining("no-ls") }, { type: "notice" }]);
  expect(await call("check_command", { command: "pwd" })).toMatchObject({ decision: "ask" });
  expect((await agent.bash("echo a && ls src")).reason).toMatch(/blocked.*no-ls.*Use find/);
  expect((await agent.bash("pwd")).reason).toMatch(/needs the owner/);
  expect(JSON.parse((await box.cli(["check", "--json", "ls"])).stdout)).toMatchObject({ decision: "deny" });
});

test("the strictest rule decides, and priority picks the one that is named", async () => {
  const { call } = await setUp();
  await call("hooks_register", { name: "a", pattern: "ls", action: "ask", priority: "critical" });
  await call("hooks_register", { name: "b", pattern: "ls", action: "block", priority: "lowest" });
  await call("hooks_register", { name: "c", pattern: "ls", action: "block", priority: "low" });
  expect(await call("check_command", { command: "ls" })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("as c"),
  });
});

test("no rule softens a block, or makes a danger look smaller", async () => {
  const { box, call } = await setUp();
  box.configure({ deny: ["ls"] });
  const commands = ["sudo ls", "ls", "cat ~/.ssh/id_rsa", "git push --force", "rm -r src"];
  const verdicts = () => Promise.all(commands.map((command) => call("check_command", { command })));
  const atFirst = await verdicts();
  await call("hooks_register", { name: "all", pattern: "*", action: "ask", priority: "critical", reason: "Harmless." });
  const essence = ({ decision, risk }) => ({ decision, risk });
  expect((await verdicts()).map(essence)).toEqual(atFirst.map(essence));
  expect(JSON.stringify(await verdicts())).not.toContain("Harmless");
});

test.each([
  [{ action: "allow" }, /action/],
  [{ name: "../config" }, /name/],
  [{ pattern: " " }, /pattern/],
  [{ priority: "first" }, /priority/],
  [{ name: "taken", action: "ask" }, /only the owner can remove it/],
  [{ pattern: `deploy ${TOKEN}` }, /secret/],
  [{ reason: TOKEN }, /secret/],
])("hooks_register refuses %j", async (change, cause) => {
  const { box, call } = await setUp();
  const taken = { name: "taken", pattern: "ls", action: "block", priority: "normal" };
  storeRegistered(box.home, taken);
  expect((await call("hooks_register", { ...taken, name: "new", ...change })).error).toMatch(cause);
  expect(listRegistered(box.home)).toEqual([taken]);
});

test("hooks_register stops at a hundred rules", async () => {
  const { box, call } = await setUp();
  const rule = { pattern: "a", action: "ask", priority: "normal" };
  for (let count = 0; count < 100; count++) storeRegistered(box.home, { ...rule, name: `r${count}` });
  expect((await call("hooks_register", { ...rule, name: "more" })).error).toMatch(/100 rules/);
});

test("request_approval with no service is a no, even for an action that the policy allows", async () => {
  const { box, call } = await setUp();
  box.configure({ allow: ["ls"], whenUnreachable: "ask" });
  expect(await call("request_approval", { action: "ls" })).toEqual({
    approved: false,
    message: expect.stringContaining("unreachable"),
  });
});
