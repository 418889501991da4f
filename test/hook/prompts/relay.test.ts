// The built hook on the agent's own prompts. test/clients has the same with the real agents.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";
import { gate } from "../../support/gate.ts";
import { after, agentIn, before, TOKEN } from "../gate/agent.ts";

const silent = { code: 0, stdout: "", stderr: "" };
const prompt = (tool_name, tool_input, more = {}) => ({
  hook_event_name: "PermissionRequest",
  tool_name,
  tool_input,
  ...more,
});
const search = (query, more = {}) => prompt("WebSearch", { query }, more);
const decisionIn = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.decision;

async function withOwner(config = {}) {
  const { box, telegram } = await gate({ config });
  const agent = agentIn(box);
  async function answered(payload, label = "Approve") {
    const answer = agent.send(payload);
    const card = await telegram.card();
    const { text } = card;
    telegram.press(card, label);
    return { ...(await answer), text };
  }
  return { box, telegram, agent, answered };
}

/** A stand-in for a service that gives each path one fixed answer. */
async function serviceThatSays(box, answers) {
  box.configure({ timeoutSeconds: 2 });
  const server = createServer((request, response) => {
    const [status, body] = answers[request.url.split("/").at(-1)] ?? [404, ""];
    request.resume().on("end", () => response.writeHead(status).end(body));
  });
  await once(server.listen(box.home.socket), "listening");
  onTestFinished(() => void server.close());
}

test("an approval answers the dialog of that very call, once", async () => {
  const { agent, answered } = await withOwner();
  const call = { command: "frobnicate" };
  await answered(before("Bash", call));
  for (const other of [prompt("Bash", { command: "frobnicate more" }), prompt("Bash", call, { agent_id: "helper" })]) {
    expect(decisionIn(await answered(other, "Deny")).behavior).toBe("deny");
  }
  expect(decisionIn(await agent.send(prompt("Bash", call)))).toEqual({ behavior: "allow" });
  expect(decisionIn(await answered(prompt("Bash", call), "Deny")).behavior).toBe("deny");
});

test.each([
  ["its result", after("Bash", { command: "frobnicate" })],
  ["the end of the turn", { hook_event_name: "Stop" }],
  ["a call like it", before("Bash", { command: "frobnicate" }, "call-2")],
])("an approval that met no dialog is forgotten on %s", async (_, event) => {
  const { box, agent, answered } = await withOwner();
  await answered(before("Bash", { command: "frobnicate" }));
  box.configure({ allow: ["frobnicate"] });
  await agent.send(event);
  expect(decisionIn(await answered(prompt("Bash", { command: "frobnicate" }), "Deny")).behavior).toBe("deny");
});

test("the card says when a command asks to leave the sandbox", async () => {
  const { answered } = await withOwner();
  const { text } = await answered(before("Bash", { command: "frobnicate", dangerouslyDisableSandbox: true }));
  expect(text).toContain("outside the agent's sandbox");
});

test("This session passes on only the rules that the card named, and only for the session", async () => {
  const rule = { type: "addRules", behavior: "allow", rules: [{ toolName: "WebSearch" }] };
  const bypass = { type: "setMode", mode: "bypassPermissions", destination: "session" };
  const permission_suggestions = [{ ...rule, destination: "localSettings" }, bypass];
  const answer = await (await withOwner()).answered(search("cats", { permission_suggestions }), "This session");
  expect(decisionIn(answer)).toEqual({ behavior: "allow", updatedPermissions: [{ ...rule, destination: "session" }] });
});

test("questions and plans are masked, and the agent gets its own labels back", async () => {
  const { telegram, agent, answered } = await withOwner();
  const question = `Keep ${TOKEN}?`;
  const options = [{ label: `Yes, ${TOKEN}`, description: TOKEN }];
  const answer = agent.send(prompt("AskUserQuestion", { questions: [{ question, options }] }));
  await telegram.tap(await telegram.message(/Keep \[masked\]/), "Yes, [masked]");
  expect(decisionIn(await answer).updatedInput.answers).toEqual({ [question]: `Yes, ${TOKEN}` });
  expect((await answered(prompt("ExitPlanMode", { plan: `Use ${TOKEN}` }))).text).toContain("Use [masked]");
  expect(JSON.stringify(telegram.messages)).not.toContain(TOKEN);
});

test("with prompts not relayed, only the tool's name is sent, once the agent says that it waits", async () => {
  const { telegram, agent } = await withOwner({ relay: [] });
  expect(await agent.send(search("private words"))).toMatchObject(silent);
  await agent.send({ hook_event_name: "Notification", notification_type: "permission_prompt", message: "It waits" });
  await telegram.message(/It waits: the use of WebSearch/);
  expect(JSON.stringify(telegram.messages)).not.toContain("private words");
});

test.each([
  ["a broken config", { prepare: (box) => box.configure("{") }],
  ["a home that is a file", { prepare: (box) => box.write(box.home.dir, "") }],
  ["an unknown flag", { args: ["--oops"] }],
  ["a field of the wrong type", { fields: { session_id: 1 } }],
  ["a service that knows only commands", { prepare: (box) => serviceThatSays(box, { requests: [400, "no command"] }) }],
])("%s leaves the dialog as it was", async (_, { prepare, args, fields }) => {
  const box = sandbox();
  const agent = agentIn(box);
  await prepare?.(box);
  const form = { hook_event_name: "Elicitation", requested_schema: { properties: { a: { type: "string" } } } };
  for (const payload of [search("cats"), form]) {
    expect(await agent.send({ ...payload, ...fields }, { args })).toMatchObject(silent);
  }
});

test("a guarded edit that an older service refuses is blocked", async () => {
  const box = sandbox();
  await serviceThatSays(box, { requests: [400, "no command"] });
  const answer = await agentIn(box).send(before("Write", { file_path: ".claude/settings.json", content: "{}" }));
  expect(answer).toMatchObject({ code: 2, decision: "deny" });
});

test.each([
  [200, "allow"],
  [409, "deny"],
])("an approval whose confirmation is answered %i ends in %s", async (status, decision) => {
  const box = sandbox();
  await serviceThatSays(box, { requests: [200, '{"state":"approved","confirm":true}\n'], confirm: [status, ""] });
  expect(await agentIn(box).bash("frobnicate")).toMatchObject({ decision });
});

test("of several ticked options, one with a comma stays one", async () => {
  const { telegram, agent } = await withOwner();
  const options = [{ label: "Red, green" }, { label: "Blue" }];
  const answer = agent.send(
    prompt("AskUserQuestion", { questions: [{ question: "Hue?", options, multiSelect: true }] }),
  );
  const card = await telegram.message(/Hue/);
  for (const label of ["Red", "Blue", "Done"]) await telegram.tap(card, label);
  expect(decisionIn(await answer).updatedInput.answers).toEqual({ "Hue?": '"Red, green", Blue' });
});

test("emoji, Windows line ends and code in bold read as they were meant", async () => {
  const { telegram, agent } = await withOwner();
  const options = [{ label: "⚠️ Force", description: "1️⃣ by 👩🏽‍💻" }];
  const answer = agent.send(prompt("AskUserQuestion", { questions: [{ question: "Push?\r\nNow?", options }] }));
  const question = await telegram.message(/Push/);
  expect(question.text).toContain("Push?\nNow?\n1. ⚠️ Force: 1️⃣ by 👩🏽‍💻");
  await telegram.tap(question, "⚠️ Force");
  await answer;

  const sentBack = agent.send(prompt("ExitPlanMode", { plan: "# Mend `cart`\r\n1. **Edit `total`** first" }));
  const plan = await telegram.card("Mend");
  expect(plan.text).toContain("Mend cart\n1. Edit total first");
  telegram.say("Nearly ❤️\nAdd tests", { replyTo: plan });
  await sentBack;
  expect(await telegram.shows(plan, /Sent back/)).toContain("Nearly ❤️ Add tests");
});
