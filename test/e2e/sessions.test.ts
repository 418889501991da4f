import { expect, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { appendToSpool } from "../../src/wire/spool.ts";
import { TOKEN } from "../hook/gate/agent.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { until } from "../support/sandbox.ts";
import { sessionEvents, startSession, statesBecome } from "../support/sessions.ts";
import { STRANGER } from "../support/telegram/server.ts";

const TASK = "Add a dark theme";

/** A session in the middle of its first turn. */
async function working(config = {}) {
  const whole = await gate({ config: { deskGraceSeconds: 0.2, ...config } });
  const agent = await startSession(whole.box);
  await agent.type(TASK);
  return { ...whole, agent };
}

async function finished(config = {}) {
  const whole = await working(config);
  await whole.agent.finish("Shall I push it?");
  return { ...whole, notice: await whole.telegram.message(/Finished/) };
}

const notices = (telegram) => telegram.messages.filter(({ text }) => /^(🏁|💥|⚫)/u.test(text));

test("a finished turn brings its last message, masked, and each reply reaches the agent once", async () => {
  const { telegram, agent } = await working();
  await agent.finish(`I used **this** token: ${TOKEN} today. Shall I push it?`);
  const notice = await telegram.message(/Finished after/);
  expect(notice.text).toMatch(/Add a dark theme.*I used this token: \[masked\] today\. Shall I push it\?/s);

  telegram.say("not from the owner", { replyTo: notice, from: STRANGER });
  expect((await telegram.ask("a bare message")).text).toContain("Nothing changed");
  for (const words of ["yes", "status", "stop using tabs"])
    expect((await telegram.ask(words, { replyTo: notice })).text).toMatch(/^Delivered/);
  await until("the messages", () => agent.heard().length === 3);
  expect(agent.heard().map((text) => text.split("\n\n")[1])).toEqual(["yes", "status", "stop using tabs"]);
});

test("no notice follows a prompt within the grace, a wait for tasks or an interruption, but a failure is told at once", async () => {
  const { telegram, service, agent } = await working({ deskGraceSeconds: 600 });
  await agent.finish("Done.");
  await statesBecome(service, "finished");
  await agent.type("One more thing");
  await agent.finish("Waiting.", { background_tasks: [{ id: "a" }] });
  await statesBecome(service, "working");
  await agent.type("And another");
  await agent.interrupt();
  await statesBecome(service, "idle");
  await agent.type("Again");
  await agent.send("StopFailure", { error: "billing_error", last_assistant_message: "Credit balance too low" });
  await telegram.message(/Failed.*Add a dark theme.*Credit balance too low/s);
  expect(notices(telegram)).toHaveLength(1);
});

test("a killed agent is reported, and a reply to it is not delivered", async () => {
  const { telegram, service, agent } = await working();
  await agent.kill();
  const notice = await telegram.message(/Gone.*Add a dark theme/);
  await statesBecome(service, "gone");
  expect((await telegram.ask("hello", { replyTo: notice })).text).toMatch(/Not delivered.*ended/);
});

test("sessions, their notices and what happened meanwhile survive a restart", async () => {
  const { telegram, service, serve, agent, notice } = await finished();
  await telegram.caughtUp();
  await service.stop();
  await agent.type("Now the tests");
  await agent.finish("The tests pass.");
  await serve();
  await telegram.message(/Add a dark theme.*The tests pass/s);
  expect((await telegram.ask("push it", { replyTo: notice })).text).toMatch(/^Delivered/);
  expect(notices(telegram)).toHaveLength(2);
});

test("a reply to a cleared conversation does not reach the next one", async () => {
  const { telegram, agent, notice } = await finished();
  await agent.send("SessionEnd", { reason: "clear" });
  await agent.send("SessionStart", { session_id: "session-2", source: "clear" });
  expect((await telegram.ask("go on", { replyTo: notice })).text).toMatch(/Not delivered.*cleared/);
  expect(agent.heard()).toEqual([]);
});

test("a reply that the agent's settings refuse is not sent, and lifts no stop", async () => {
  const { box, telegram, agent } = await working();
  box.write(`${box.project}/.claude/settings.local.json`, { crossSessionInbound: "refuse" });
  await agent.finish("Done.");
  const notice = await telegram.message(/Finished/);
  await telegram.ask("stop", { replyTo: notice });
  expect((await telegram.ask("go on", { replyTo: notice })).text).toMatch(/Not delivered.*refuse/);
  expect(agent.heard()).toEqual([]);
  expect(await agent.bash("pwd")).toBe("deny");
});

test("a headless run is told of only if it fails or runs long", async () => {
  const { box, telegram } = await gate();
  const quick = await startSession(box, { session: "quick", headless: true });
  await quick.type("A quick run");
  await quick.finish("Done.");
  await quick.send("SessionEnd");
  const broken = await startSession(box, { session: "broken", headless: true });
  await broken.type("A broken run");
  await broken.send("SessionEnd");
  await telegram.message(/Failed.*A broken run.*exited before/s);

  const long = { type: "session", agent: "droid", session: "long", project: box.project, headless: true };
  appendToSpool(box.home, { ...long, id: "start", event: "started", at: Date.now() - 6 * 60_000 });
  appendToSpool(box.home, { ...long, id: "end", event: "finished", at: Date.now(), text: "At last." });
  await telegram.message(/Finished after 6.*At last/s);
  expect(notices(telegram)).toHaveLength(2);
});

test("stop halts every tool of every session and denies what is pending, until resume", async () => {
  const { box, telegram, agent } = await working();
  const other = await startSession(box, { session: "session-2" });
  const pending = agent.bash("npm install express");
  expect((await telegram.card()).text).toContain(TASK);
  expect((await telegram.ask("stop")).text).toContain("1 pending request");
  expect(await pending).toBe("deny");
  expect(await other.tool("mcp__notes__add")).toMatchObject({ code: 2, continue: false });
  expect(await agent.bash("pwd")).toBe("deny");
  await telegram.ask("resume");
  expect([await agent.bash("pwd"), await other.tool("mcp__notes__add")]).toEqual(["allow", { code: 0 }]);
});

test("the list puts first who needs the owner, its button stops one session, and a reply lifts that", async () => {
  const { box, telegram, agent, notice } = await finished();
  const other = await startSession(box, { session: "session-2" });
  await other.type("Mend the build");
  const list = await telegram.ask("sessions");
  expect(list.text).toMatch(/Add a dark theme\nfinished.*Mend the build\nworking/s);
  expect((await telegram.ask("go on", { replyTo: list })).text).toContain("Nothing changed");
  await telegram.tap(list, "Stop 1");
  expect([await agent.bash("pwd"), await other.bash("pwd")]).toEqual(["deny", "allow"]);
  await telegram.ask("go on", { replyTo: notice });
  expect([await agent.bash("pwd"), other.heard()]).toEqual(["allow", []]);
});

test("with the service down a typed prompt lifts the stop, and no other prompt does", async () => {
  const { box, telegram, service, serve, agent } = await working();
  await telegram.ask("stop");
  await telegram.caughtUp();
  await service.stop();
  const headless = await startSession(box, { session: "session-2", headless: true });
  await headless.type("go");
  await agent.send("UserPromptSubmit", { prompt: "a scheduled prompt" });
  expect([await agent.bash("pwd"), await headless.bash("pwd")]).toEqual(["deny", "deny"]);
  await agent.type("go on");
  expect(await agent.bash("pwd")).toBe("allow");

  await serve();
  const asked = agent.bash("npm install express");
  await telegram.tap(await telegram.card(), "Approve");
  expect([await asked, await headless.bash("pwd")]).toEqual(["allow", "deny"]);
  await telegram.ask("stop");
  expect(await agent.bash("pwd")).toBe("deny");
});

test("a session that is resumed while all are stopped is halted until someone types there again", async () => {
  const { telegram, service, agent } = await working();
  await telegram.ask("stop");
  await agent.type("go on");
  await agent.send("SessionEnd");
  await agent.send("SessionStart", { source: "resume" });
  await statesBecome(service, "stopped");
  expect(await agent.bash("pwd")).toBe("deny");
  await agent.type("go on");
  await statesBecome(service, "working");
});

test("after a late approval an idle agent is asked to retry", async () => {
  const { telegram, agent } = await working({ timeoutSeconds: 2 });
  const asked = agent.bash("npm install express");
  const card = await telegram.card();
  expect(await asked).toBe("deny");
  await agent.finish("It expired.");
  await telegram.shows(card, /expired/i);
  expect(await telegram.tap(card, "Late approval")).toContain("Delivered");
  await until("the message", () => agent.heard().some((text) => /npm install express.*Retry/.test(text)));
  expect(await agent.bash("npm install express")).toBe("allow");
});

test("in auto mode the dialog always shows, and the card waits only where someone has just typed", async () => {
  const { box, telegram, agent } = await working({ presence: "auto", deskGraceSeconds: 600 });
  const unattended = await startSession(box, { session: "session-2" });
  for (const [session, command] of [
    [agent, "npm install near"],
    [unattended, "npm install far"],
  ] as const) {
    expect(await session.bash(command)).toBe("ask");
    const call = { tool_name: "Bash", tool_input: { command }, permission_mode: "default" };
    session.send("PermissionRequest", call).catch(() => {});
  }
  await telegram.card("npm install far");
  expect(telegram.messages.filter(({ text }) => text.includes("npm install near"))).toEqual([]);
  await telegram.ask("stop");
});

test("without replies in relay, none is delivered", async () => {
  const { telegram, agent, notice } = await finished({ relay: ["turns"] });
  expect((await telegram.ask("go on", { replyTo: notice })).text).toMatch(/Not delivered.*relay/);
  expect(agent.heard()).toEqual([]);
});

test.each([
  [{ relay: ["prompts", "replies"] }, undefined, undefined],
  [{}, expect.stringMatching(/^Use \[masked\] x+…x+$/), expect.stringMatching(/^y{6000}…y+ Shall I\?$/)],
])("what leaves the hook with the config %j", async (config, prompt, message) => {
  const box = sandbox();
  box.configure(config);
  const agent = await startSession(box);
  await agent.type(`Use ${TOKEN} ${"x".repeat(5000)}`);
  await agent.finish(`${"y".repeat(50_000)} Shall I?`);
  expect((await sessionEvents(box).all()).map(({ text }) => text)).toEqual([undefined, prompt, message]);
});

test("once a session's card has been answered, its next one does not wait for whoever typed there", async () => {
  const { box, telegram } = await working({ presence: "auto", deskGraceSeconds: 600 });
  const client = serviceClient(box.home);
  const first = finalReply(client, askRequestFor("npm install first"));
  await telegram.tap(await telegram.card("first"), "Approve");
  await first;
  const second = finalReply(client, askRequestFor("npm install second", { dialog: true }));
  await telegram.tap(await telegram.card("second"), "Deny");
  expect((await second).state).toBe("denied");
});

test("an opened session says what the list said of it, and each message says what to do next", async () => {
  const { telegram, agent } = await working();
  const open = async () => telegram.tap(await telegram.ask("sessions"), "Open 1");
  const asked = agent.bash("npm install express");
  const card = await telegram.card();
  await open();
  await telegram.message(/Waiting for your answer: Add a dark theme.*"pending"/s);
  expect((await telegram.ask("use pnpm", { replyTo: card })).text).toContain('start with "no"');

  await telegram.ask("stop");
  expect(await asked).toBe("deny");
  await telegram.shows(card, /Denied by Owner: the session was stopped$/);
  await open();
  await telegram.message(/Stopped: Add a dark theme.*Reply/s);
  expect((await telegram.ask("resume")).text).toContain("stays idle until");
});

test("a grant for a session is listed under its task", async () => {
  const { telegram, agent } = await working();
  const asked = agent.bash("npm install express");
  await telegram.tap(await telegram.card(), "This session");
  await asked;
  expect((await telegram.ask("rules")).text).toContain(`For "${TASK}" in project`);
});

test("line breaks in prose show as spaces wherever it is cut to one line", async () => {
  const { box, telegram } = await gate({ config: { deskGraceSeconds: 0.2 } });
  const agent = await startSession(box);
  await agent.type("Fix the cart.\n\nIt rounds\tbadly");
  const options = [{ label: "Half\nup", description: "As banks\ndo" }];
  const questions = ["Round\nhow?", "And\nwhere?"].map((text) => ({
    text,
    options,
    multiSelect: false,
    writeIn: "text",
  }));
  const client = serviceClient(box.home);
  const replies = [
    { kind: "question", questions },
    { kind: "plan", plan: "# Rounding\n\n1. Round" },
  ].map((more) => finalReply(client, askRequestFor("npm install express", more)));
  await telegram.tap(await telegram.message(/Round\nhow/), "Half up");
  await telegram.card("Rounding");
  await telegram.ask("pending");
  await telegram.ask("stop");
  await Promise.all(replies);
  await agent.finish("Done.");
  await telegram.message(/Finished.*Fix the cart. It rounds badly/);
  await telegram.message(/Round how\? Half up/);
  expect(telegram.messages.filter(({ text }) => /\\n|\\u\{/.test(text))).toEqual([]);
});

test("the bot says when it has masked part of a reply", async () => {
  const { telegram, notice } = await finished();
  expect((await telegram.ask(`use ${TOKEN}`, { replyTo: notice })).text).toMatch(/^Delivered.*\[masked\]/);
  expect((await telegram.ask("go on", { replyTo: notice })).text).not.toContain("masked");
});

test("an agent that is killed while it waits for background tasks is reported as gone", async () => {
  const { telegram, agent } = await working();
  await agent.finish("The build is running.", { background_tasks: [{ id: "a" }] });
  await agent.kill();
  expect((await telegram.message(/Add a dark theme/)).text).toMatch(/^⚫ Gone.*The build is running/s);
});

test("a reply to a session that waits at a prompt is not said to be read soon", async () => {
  const { telegram, agent } = await working();
  const asked = agent.bash("npm install express");
  const card = await telegram.card();
  const list = await telegram.ask("sessions");
  expect((await telegram.ask("use pnpm", { replyTo: list })).text).toContain("once the prompt is answered");
  await telegram.tap(card, "Deny");
  await asked;
});
