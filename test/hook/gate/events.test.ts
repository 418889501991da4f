import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HookEvent } from "../../../src/hook/plugins/events.ts";
import { sessionFolder } from "../../../src/wire/session-folder.ts";
import { sandbox } from "../../support/fixtures.ts";
import { after, agentIn, before } from "./agent.ts";

function listening(body = `for (const event of ${JSON.stringify(Object.values(HookEvent))}) on(event, note);`) {
  const box = sandbox();
  const agent = agentIn(box);
  box.configure({ plugins: [agent.plugin("listener", body)] });
  return { box, agent };
}

const command = { command: { command: expect.any(String), cwd: expect.any(String) } };
const file = (operation) => ({ file: { path: expect.stringContaining("/project/"), operation } });
const subagent = { agent: { id: expect.any(String), type: "general-purpose" } };

const captured = [
  ["PreToolUse.Bash", ["PreToolUse", "PreCommand"], { ...command, tool: { name: "Bash" } }],
  ["PreToolUse.Bash.in-subagent", ["PreToolUse", "PreCommand"], subagent],
  ["PostToolUse.Bash", ["PostToolUse", "PostCommand"], command],
  ["PostToolUseFailure.Bash", ["PostToolUse", "PostCommand"], command],
  ["PreToolUse.Read", ["PreToolUse", "PreRead"], file("read")],
  ["PostToolUse.Read", ["PostToolUse", "PostRead"], file("read")],
  ["PreToolUse.Write", ["PreToolUse", "PreWrite"], file("write")],
  ["PostToolUse.Edit", ["PostToolUse", "PostWrite"], file("write")],
  ["PreToolUse.WebFetch", ["PreToolUse"], { tool: { name: "WebFetch", parameters: { url: expect.any(String) } } }],
  ["PreToolUse.Agent", ["PreToolUse", "PreAgentSpawn"], { agent: { type: "general-purpose" } }],
  ["SubagentStart", ["PostAgentSpawn"], subagent],
  ["SubagentStop", ["PreAgentTerminate", "PostAgentTerminate"], subagent],
  ["SessionStart", ["SessionStart"], {}],
  ["SessionEnd", ["SessionEnd"], {}],
];

test.each(captured)("Claude Code's %s fires Startup and %j, each with its session", async (name, events, fields) => {
  const { box, agent } = listening();
  const text = readFileSync(new URL(`../../fixtures/payloads/claude-code/${name}.json`, import.meta.url), "utf8");
  await agent.send(text.replaceAll("/home/dev/project", box.project));

  const session = { id: JSON.parse(text).session_id, project: box.project };
  const common = { session, timestamp: expect.any(Number), metadata: {} };
  expect(agent.notes()).toMatchObject([
    { event: "Startup", ...common },
    ...events.map((event) => ({ event, ...common, ...fields })),
  ]);
});

test("the captured payloads above cover every event", () => {
  expect(new Set(["Startup", ...captured.flatMap(([, events]) => events)])).toEqual(new Set(Object.keys(HookEvent)));
});

test.each([
  ["droid", "PreToolUse", "Execute"],
  ["codex", "PreToolUse", "Bash"],
  ["gemini", "BeforeTool", "run_shell_command"],
  ["copilot", "PreToolUse", "Bash"],
])("%s's shell call fires the same events", async (host, hook_event_name, tool) => {
  const { agent } = listening();
  await agent.send({ ...before(tool, { command: "ls" }), hook_event_name }, { args: ["--host", host] });
  expect(agent.notes().slice(1)).toMatchObject([
    { event: "PreToolUse" },
    { event: "PreCommand", command: { command: "ls" }, session: { id: "s1" } },
  ]);
});

const passingMetadata = `
  on("PreToolUse", ({ tool }) => ({ success: true, data: { metadata: { first: tool.parameters.description } } }));
  on("PreCommand", ({ metadata }) => ({ success: true, data: { metadata: { second: metadata.first + "!" } } }));
  for (const event of ["PostCommand", "PostAgentSpawn"]) on(event, ({ metadata }) => note(metadata));`;

test("metadata reaches later handlers and the Post event of the same call only, once", async () => {
  const { agent } = listening(passingMetadata);
  for (const id of ["a", "b"]) await agent.send(before("Bash", { command: "ls", description: id }, id));
  await agent.send({ ...after("Bash", { command: "ls" }, "a"), session_id: "another" });
  for (const id of ["b", "a", "a"]) await agent.send(after("Bash", { command: "ls" }, id));
  expect(agent.notes()).toEqual([{}, { first: "b", second: "b!" }, { first: "a", second: "a!" }, {}]);
});

test("where calls have no id, metadata follows the command as it was rewritten", async () => {
  const { box, agent } = listening();
  box.configure({ plugins: [agent.plugin("passer", passingMetadata)], rewrites: ["modify-bash"] });
  await agent.send(before("Bash", { command: "ll", description: "a" }, null));
  await agent.send(after("Bash", { command: "ls -lah" }, null));
  expect(agent.notes()).toEqual([{ first: "a", second: "a!" }]);
});

test("a subagent's start gets its call's metadata, and none where the call is in doubt", async () => {
  const { agent } = listening(passingMetadata);
  const spawn = (id) => agent.send(before("Agent", { description: id }, id));
  const started = () => agent.send({ hook_event_name: "SubagentStart", agent_id: "x" });
  await spawn("a");
  await started();
  await spawn("b");
  await spawn("c");
  await started();
  expect(agent.notes()).toEqual([{ first: "a" }, {}]);
});

test("the end of a session drops the metadata of calls that never ran", async () => {
  const { box, agent } = listening(passingMetadata);
  await agent.bash("ls");
  expect(readdirSync(sessionFolder(box.home, "s1"))).toEqual(["metadata"]);
  await agent.send({ hook_event_name: "SessionEnd" });
  expect(readdirSync(sessionFolder(box.home, "s1"))).toEqual(["note.json"]);
});

test("Startup fires only once every plugin is loaded", async () => {
  const { box, agent } = listening();
  const quick = agent.plugin("quick", `on("Startup", () => note("startup"))`);
  const slow = agent.plugin("slow", `await new Promise((done) => setTimeout(done, 300)); note("loaded")`);
  box.configure({ plugins: [quick, slow] });
  await agent.bash("ls");
  expect(agent.notes()).toEqual(["loaded", "startup"]);
});

test("after a call, a plugin that throws or aborts stops neither the agent, the record nor other plugins", async () => {
  const { agent } = listening(`
    on("PostToolUse", () => { throw new Error("no") }, "critical");
    on("PostToolUse", () => ({ success: true, abort: true }));
    on("PostCommand", ({ event }) => note(event));`);
  expect(await agent.send(after("Bash", { command: "ls" }))).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(agent.notes()).toEqual(["PostCommand"]);
  expect(agent.spool()).toMatchObject([{ type: "result", call: "call-1", ok: true }]);
});

test("a session starts with the briefing and what plugins add to it", async () => {
  const { agent } = listening(`on("SessionStart", () => ({ success: true, additionalContext: "Mind the freeze." }))`);
  const { context } = await agent.send({ hook_event_name: "SessionStart" });
  expect(context).toMatch(/Always blocked: .*sudo.*Mind the freeze\.$/s);
});

test("a hook after a tool finishes though its agent exits and tells it to end", async () => {
  const { agent } = listening(`
    on("PostToolUse", () => ({ success: process.kill(process.ppid, "SIGTERM") }));
    on("PostCommand", ({ event }) => note(event));`);
  expect(await agent.send(after("Bash", { command: "ls" }))).toMatchObject({ code: 0 });
  expect(agent.notes()).toEqual(["PostCommand"]);
});
