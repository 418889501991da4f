import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { storeRegistered } from "../../../src/hook/plugins/registered-rules.ts";
import { agentIn } from "../../hook/gate/agent.ts";
import { sandbox } from "../../support/fixtures.ts";

function setUp() {
  const box = sandbox();
  const hooks = (args, input = "") => box.cli(["hooks", ...args], { input });
  const json = async (args, input) => JSON.parse((await hooks(args, JSON.stringify(input))).stdout);
  return { box, agent: agentIn(box), hooks, json };
}

test.each([
  ["modify-bash", { command: "ll" }, { command: "ls -lah" }, /ls -lah/],
  ["modify-bash", { command: "rm test.txt" }, { command: "rm -i test.txt" }, /removes nothing/],
  ["modify-bash", { command: "pwd" }, {}, /^$/],
  ["modify-file", { file_path: "test.js", content: "a" }, { file_path: "tests/test.js" }, /prettier/],
  ["modify-file", { file_path: "README.md" }, {}, /^$/],
  [
    "modify-git-commit",
    { command: 'git commit -m "fix auth bug"' },
    { command: 'git commit -m "[fix] fix auth bug (PROJ-123)"' },
    /format/,
  ],
])("%s filters %j although it is switched off", async (name, input, changes, notes) => {
  expect(await setUp().json([name], { tool_input: { ...input, other: 1 } })).toEqual({
    tool_input: { ...input, other: 1, ...changes },
    modification_notes: expect.stringMatching(notes),
  });
});

test("a filter applies only its own rewrite, whatever else the config names", async () => {
  const { box, json } = setUp();
  box.configure({ rewrites: ["modify-bash"], plugins: ["./gone.mjs"], commit: { style: "colon" } });
  const { tool_input } = await json(["modify-git-commit"], { tool_input: { command: 'll; git commit -m "fix it"' } });
  expect(tool_input.command).toBe('ll; git commit -m "fix: fix it (PROJ-123)"');
});

test("the filter in the docs prints what the docs show", async () => {
  const docs = readFileSync(new URL("../../../docs/plugins.md", import.meta.url), "utf8");
  const [, input, name, output] = /\$ echo '(.*)' \| tapgate hooks (.*)\n(.*\n)/.exec(docs);
  expect((await setUp().hooks([name], input)).stdout).toBe(output);
});

test("with no input a filter shows help, and with bad input the cause", async () => {
  const { hooks } = setUp();
  expect(await hooks(["modify-file"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/Usage:.*tool_input/s) });
  expect(await hooks(["modify-bash"], "{")).toMatchObject({ code: 1, stderr: expect.stringMatching(/not valid JSON/) });
  expect(await hooks(["modify-bash"], "{}")).toMatchObject({ code: 1, stderr: expect.stringMatching(/tool_input/) });
  expect((await hooks(["modify-bash"], '\uFEFF{"tool_input":{"command":"ll"}}\r\n')).stdout).toContain("ls -lah");
});

test("list shows built-in steps, rewrites and plugins in the order they run, with approval last", async () => {
  const { box, agent, hooks, json } = setUp();
  const plugin = agent.plugin("sample", `on("PreCommand", note, "lowest", { name: "late" })`);
  box.configure({ rewrites: ["modify-bash"], plugins: [plugin] });
  const listed = (await json(["list", "--json"])).hooks.filter(({ event }) => event === "PreCommand");
  expect(listed.map(({ name, source }) => [name, source])).toEqual([
    ["modify-bash", "config"],
    ["late", "plugin:sample"],
    ["policy", "built-in"],
    ["approval", "built-in"],
  ]);
  expect((await hooks(["list"])).stdout).toMatch(/^PreCommand +late +plugin:sample +lowest$/m);
  expect(agent.notes()).toEqual([]);
});

test("list names a plugin that does not load", async () => {
  const { box, hooks } = setUp();
  box.configure({ plugins: ["./gone.mjs"] });
  expect(await hooks(["list"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/^tapgate: .*gone\.mjs/) });
});

test("stats add up over the hook's processes", async () => {
  const { box, agent, hooks, json } = setUp();
  expect((await hooks(["stats"])).stdout).toBe("No hook has run yet.\n");
  const picky = `on("PreCommand", ({ command }) => ({ success: command.command === "ls" }))`;
  box.configure({ plugins: [agent.plugin("picky", picky)] });
  for (const command of ["ls", "ls", "pwd"]) await agent.bash(command);
  expect(await json(["stats", "--json"])).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "picky", executions: 3, failures: 1 }),
      expect.objectContaining({ name: "policy", executions: 2, failures: 0 }),
    ]),
  );
  expect((await hooks(["stats"])).stdout).toMatch(/^PreCommand +picky +plugin:picky +3 +1 +[\d.]+ +[\d.]+$/m);
});

test("the owner sees an agent's rule as plain text, and removes it", async () => {
  const { box, agent, hooks } = setUp();
  box.configure({});
  storeRegistered(box.home, { name: "no-ls", pattern: "ls *", action: "block", priority: "high" });
  storeRegistered(box.home, { name: "odd", pattern: "a\u001b[2J", action: "ask", priority: "low" });
  expect((await hooks(["list"])).stdout).toMatch(/no-ls +block +high +ls \*\nodd +ask +low +a\\u\{001B\}\[2J\n$/);
  expect((await agent.bash("ls")).decision).toBe("deny");

  expect(await hooks(["remove", "no-ls"])).toMatchObject({ code: 0 });
  expect((await agent.bash("ls")).decision).toBe("allow");
  for (const name of ["no-ls", "../config"]) expect(await hooks(["remove", name])).toMatchObject({ code: 1 });
  expect((await agent.bash("tapgate hooks remove odd")).decision).toBe("deny");
});
