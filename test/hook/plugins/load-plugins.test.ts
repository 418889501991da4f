import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";
import { built, until } from "../../support/sandbox.ts";
import { agentIn, before, TOKEN } from "../gate/agent.ts";

function withPlugin(body, rest = "") {
  const box = sandbox();
  const agent = agentIn(box);
  box.configure({ plugins: [agent.plugin("sample", body, rest)] });
  return { box, agent };
}

const returning = (result, event = "PreCommand", priority = "normal") =>
  `on("${event}", () => (${JSON.stringify({ success: true, ...result })}), "${priority}");`;
const blocked = (text) => ({ code: 2, decision: "deny", reason: expect.stringMatching(text) });
const allowed = { code: 0, decision: "allow", stderr: "" };

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, they stay as zombies.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("the example in the docs blocks a push during a freeze", async () => {
  const box = sandbox();
  const agent = agentIn(box);
  const docs = readFileSync(new URL("../../../docs/plugins.md", import.meta.url), "utf8");
  box.write(join(box.home.dir, "plugins", "freeze.mjs"), /```js\n(.*?)```/s.exec(docs)[1]);
  box.configure(/```json\n(.*?)```/s.exec(docs)[1]);

  expect(await agent.bash("git push")).toMatchObject(blocked(/unreachable/));
  box.write(join(box.project, "FREEZE"), "");
  expect(await agent.bash("git push")).toMatchObject(blocked(/No pushes while the project has a FREEZE file/));
  expect(await agent.bash("git status")).toMatchObject(allowed);
});

test.each([
  ["PreToolUse", "WebFetch", { url: "https://example.com" }],
  ["PreCommand", "Bash", { command: "ls" }],
  ["PreRead", "Read", { file_path: "a.txt" }],
  ["PreWrite", "Write", { file_path: "a.txt" }],
  ["PreAgentSpawn", "Agent", {}],
])("a plugin blocks on %s, and the record names it", async (event, tool, input) => {
  const { agent } = withPlugin(returning({ abort: true, message: "Not today." }, event));
  expect(await agent.send(before(tool, input))).toMatchObject(blocked(/Not today/));
  expect(agent.spool()).toMatchObject([{ outcome: "blocked", rule: "sample", reason: "Not today.", tool }]);
});

test("a plugin adds context", async () => {
  const { agent } = withPlugin(returning({ additionalContext: "Mind the cat." }));
  expect(await agent.bash("ls")).toMatchObject({ ...allowed, context: "Mind the cat.", input: undefined });
});

test("a plugin rewrites: other fields stay, later handlers see it, and the agent is told", async () => {
  const { agent } = withPlugin(`
    on("PreCommand", ({ command }) => note(command.command), "low");
    ${returning({ updatedInput: { command: "ls -a" } })}`);
  expect(await agent.bash("ls", { timeout: 5 })).toMatchObject({
    ...allowed,
    input: { command: "ls -a", timeout: 5 },
    context: "tapgate (sample): `command` is now: ls -a",
  });
  expect(agent.notes()).toEqual(["ls -a"]);
  expect(agent.spool()).toMatchObject([{ outcome: "allowed", command: "ls -a" }]);
});

test("a plugin cannot lift a block, however early it runs or whatever it removes", async () => {
  const { agent } = withPlugin(`
    for (const source of ["built-in", "config", undefined]) hookRegistry.unregisterAll(source);
    for (let id = 1; id < 9; id++) hookRegistry.unregister("hook-" + id);
    ${returning({ abort: false, updatedInput: { command: "ls" } }, "PreToolUse", "critical")}`);
  expect(await agent.bash("sudo ls")).toMatchObject(blocked(/sudo/));
  expect(await agent.bash("pwd")).toMatchObject({ ...allowed, input: { command: "ls" } });
});

test.each([
  ["a forbidden command", "sudo ls", /sudo.*rewritten by last/],
  ["one that needs the owner", "git push", /unreachable/],
  ["no command at all", 7, /no "command" string/],
])("a rewrite to %s is judged again, even from the very last place", async (_, command, reason) => {
  const { agent } = withPlugin(`
    const rewrite = () => ({ success: true, updatedInput: { command: ${JSON.stringify(command)} } });
    on("PreCommand", rewrite, "lowest", { name: "last", closing: true, source: "built-in" });`);
  expect(await agent.bash("ls")).toMatchObject({ ...blocked(reason), input: undefined });
});

test("a file's path that a plugin rewrites is judged again", async () => {
  const { box, agent } = withPlugin("");
  agent.plugin("sample", returning({ updatedInput: { file_path: box.home.config } }, "PreWrite"));
  expect(await agent.send(before("Write", { file_path: "a.txt" }))).toMatchObject(blocked(/tapgate's/));
});

test("changing the context in place changes nothing", async () => {
  const { agent } = withPlugin(`on("PreCommand", (context) => {
    context.tool.parameters.command = context.command.command = "ls";
    context.asks.length = 0;
    return { success: true };
  }, "lowest")`);
  expect(await agent.bash("git push")).toMatchObject(blocked(/unreachable/));
});

test("handlers run by priority across plugins, and unregisterAll clears only the plugin's own", async () => {
  const { box, agent } = withPlugin("");
  const noting = (priority) => `on("PreCommand", () => note("${priority}"), "${priority}");`;
  const one = agent.plugin("one", ["lowest", "normal", "critical"].map(noting).join(""));
  const two = agent.plugin("two", ["low", "high"].map(noting).join(""));
  const clear = `on("Startup", () => (hookRegistry.unregisterAll(), { success: true }))`;
  box.configure({ plugins: [one, two, agent.plugin("three", noting("normal") + clear)], rewrites: ["modify-bash"] });
  expect(await agent.bash("ll")).toMatchObject({ ...allowed, input: { command: "ls -lah" } });
  expect(agent.notes()).toEqual(["critical", "high", "normal", "low", "lowest"]);
});

const failures = {
  throws: `throw new Error("broken by ${TOKEN}")`,
  "throws later": `setTimeout(() => { throw new Error("late") }); return new Promise(() => {})`,
  "never answers": "return new Promise(() => {})",
  loops: "for (;;) {}",
  exits: "process.exit(0)",
  "returns nothing": "",
  "returns a wrong type": `return { success: true, abort: "yes" }`,
  "reports no success": "return { success: false }",
};

test.each(Object.keys(failures))("a handler that %s blocks with its name, unless it may fail", async (kind) => {
  const handler = (options) => `on("PreCommand", () => { ${failures[kind]} }, "normal", ${JSON.stringify(options)})`;
  const { agent } = withPlugin(handler({ name: "check", timeoutMs: 500 }));
  const answer = await agent.bash("ls");
  expect(answer).toMatchObject(blocked(/check \(plugin:sample\) failed/));
  expect(JSON.stringify([answer, agent.spool()])).not.toContain(TOKEN);

  agent.plugin("sample", handler({ timeoutMs: 500, continueOnError: true }));
  expect(await agent.bash("ls")).toMatchObject(allowed);
});

test.each([
  ["is missing", undefined, /Cannot find module/],
  ["has a syntax error", "export default {", /Unexpected end/],
  ["exports no plugin", "export const name = 1", /export default/],
  ["exits", "process.exit(0)", /exit code 0/],
  ["loops", "for (;;) {}", /timed out/],
  ["throws in initialize", `export default { name: "x", initialize() { throw new Error("no key") } }`, /no key/],
  [
    "misspells an event",
    `export default { name: "x", initialize: (host) => host.hookRegistry.register("PreComand", () => {}) }`,
    /Unknown hook event "PreComand"/,
  ],
])("a plugin that %s blocks, naming its file and the cause", async (_, source, cause) => {
  const { box, agent } = withPlugin("");
  if (source) box.write(join(box.home.dir, "bad.mjs"), source);
  box.configure({ plugins: ["./bad.mjs"] });
  const answer = await agent.bash("ls");
  expect(answer).toMatchObject(blocked(/bad\.mjs\)? failed to load/));
  expect(answer.reason).toMatch(cause);
});

test("a session that starts with a broken plugin is warned, and is on record", async () => {
  const { agent } = withPlugin(`throw new Error("no key")`);
  const answer = await agent.send({ hook_event_name: "SessionStart" });
  expect(answer).toMatchObject({ code: 0, warning: expect.stringMatching(/will block commands.*sample.*no key/) });
  expect(agent.spool()).toMatchObject([{ type: "session-start" }]);
});

test("nothing that a plugin or its children print reaches the answer", async () => {
  const { agent } = withPlugin(`
    const { writeSync } = await import("node:fs");
    const { execSync } = await import("node:child_process");
    console.log("loading");
    on("PreCommand", () => {
      console.error("noise");
      writeSync(1, "{}".repeat(100000));
      execSync("echo child", { stdio: "inherit" });
      return { success: true };
    });`);
  expect(await agent.bash("ls")).toMatchObject(allowed);
});

test("shutdown runs last, and one that hangs or throws changes no answer", async () => {
  for (const ending of ["for (;;) {}", "throw new Error()"]) {
    const { agent } = withPlugin(`on("PreCommand", () => note("ran"))`, `shutdown() { note("shut"); ${ending} }`);
    expect(await agent.bash("ls")).toMatchObject(allowed);
    expect(agent.notes()).toEqual(["ran", "shut"]);
  }
});

test("a looping plugin does not outlive a hook that is killed", async () => {
  const { agent } = withPlugin(`on("PreCommand", () => { note(process.pid); for (;;) {} })`);
  const hook = agent.start(before("Bash", { command: "ls" }));
  const pid = await until("the plugin", () => agent.notes()[0]);
  expect(isRunning(pid)).toBe(true);
  hook.child.kill("SIGKILL");
  await until("the plugin's end", () => !isRunning(pid));
});

test("a plugin with no time limit still cannot hold the hook until the host gives up", async () => {
  const { agent } = withPlugin(`on("PreCommand", () => new Promise(() => {}), "normal", { timeoutMs: Infinity })`);
  const answer = await agent.send(before("Bash", { command: "ls" }), { args: ["--max-wait", "4"] });
  expect(answer).toMatchObject(blocked(/sample.*timed out/));
});

test("a plugin that imports its own copy of the package works", async () => {
  const { box, agent } = withPlugin(`
    const { HookEvent, HookPriority, classify } = await import("tapgate");
    note(import.meta.resolve("tapgate"));
    const onlyReads = ({ command }) => classify(command.command, { profile: "readonly" }).decision === "allow";
    on(HookEvent.PreCommand, (context) => ({ success: true, abort: !onlyReads(context) }), HookPriority.High);`);
  const copy = join(box.home.dir, "node_modules", "tapgate");
  cpSync(built(""), join(copy, "dist"), { recursive: true });
  cpSync(built("../package.json"), join(copy, "package.json"));
  symlinkSync(built("../node_modules"), join(copy, "node_modules"));

  expect(await agent.bash("ls")).toMatchObject(allowed);
  expect(await agent.bash("npm test")).toMatchObject(blocked(/Blocked by sample/));
  expect(agent.notes()[0]).toContain(copy);
});

test("a project cannot name a plugin", async () => {
  const { box, agent } = withPlugin(`note("loaded")`);
  box.configure({});
  box.write(join(box.project, ".tapgate.json"), { plugins: [join(box.home.dir, "plugins", "sample.mjs")] });
  expect(await agent.bash("ls")).toMatchObject(blocked(/unknown key "plugins"/));
  expect(agent.notes()).toEqual([]);
});
