// Silence must mean that the agent is working, and words must reach only what they were meant for.
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { bashPayload, startHook } from "../support/service.ts";
import { startSession, statesBecome } from "../support/sessions.ts";

const WAITS = { notification_type: "permission_prompt", message: "It needs your permission" };
const QUESTION = {
  hook_event_name: "PermissionRequest",
  tool_name: "AskUserQuestion",
  tool_input: { questions: [{ question: "Which store?", options: [{ label: "Redis" }] }] },
};

async function working(config = {}) {
  const whole = await gate({ config: { deskGraceSeconds: 0.2, ...config } });
  const agent = await startSession(whole.box);
  await agent.type("Add a dark theme");
  const hook = (more: object) => startHook(whole.box, bashPayload(whole.box, "", more));
  return { ...whole, agent, hook };
}

async function finished() {
  const whole = await working();
  await whole.agent.finish("Shall I push it?");
  return { ...whole, notice: await whole.telegram.message(/Finished/) };
}

test("a dialog that opened while the service was down is told of once it is back", async () => {
  const { telegram, service, serve, agent } = await working();
  await service.stop("SIGKILL");
  await agent.send("Notification", WAITS, { status: "waiting" });
  const restarted = await serve();
  await statesBecome(restarted, "waiting");
  await telegram.message(/Waiting at its own prompt: Add a dark theme/);
});

test("a prompt that fired no hook is named by the call that the transcript leaves open", async () => {
  const { box, telegram, agent } = await working();
  const blocks = [
    { type: "tool_use", id: "1", name: "Read" },
    { type: "tool_result", tool_use_id: "1" },
    { type: "tool_use", id: "2", name: "Agent" },
  ];
  const transcript_path = `${box.root}/transcript.jsonl`;
  box.write(transcript_path, blocks.map((block) => `${JSON.stringify({ message: { content: [block] } })}\n`).join(""));
  await agent.send("Notification", { ...WAITS, transcript_path });
  await telegram.message(/It needs your permission: the use of Agent\n/);
});

test("a stall names its command, masked, and says where to answer", async () => {
  const { box, telegram, agent } = await working();
  const password = ["hunter", "2-Xk9q"].join("");
  const use = { type: "tool_use", id: "1", name: "Bash", input: { command: `mysql -p${password} shop` } };
  const transcript_path = `${box.root}/transcript.jsonl`;
  box.write(transcript_path, `${JSON.stringify({ message: { content: [use] } })}\n`);
  await agent.send("Notification", { ...WAITS, transcript_path });
  const { text } = await telegram.message(/It needs your permission: mysql .* shop\nAnswer it at its terminal/);
  expect(text).not.toContain(password);
});

test("a session waits at its own prompt until its next tool call", async () => {
  const { service, agent } = await working();
  await agent.send("Notification", WAITS, { status: "unknown" });
  await statesBecome(service, "waiting");
  await agent.bash("pwd");
  await statesBecome(service, "working");
});

test("a session waits after its question has expired, until that is answered", async () => {
  const { service, agent, hook } = await working({ timeoutSeconds: 1 });
  await agent.send("Other", {}, { status: "unknown" });
  await hook(QUESTION).answer;
  await statesBecome(service, "waiting");
  await hook({ ...QUESTION, hook_event_name: "PostToolUse" }).answer;
  await statesBecome(service, "working");
});

test("each failure is told, even with no prompt between them", async () => {
  const { telegram, agent } = await working();
  for (const cause of ["Rate limit reached", "Credit balance too low"]) {
    await agent.send("StopFailure", { error: "unknown", last_assistant_message: cause });
    await telegram.message(new RegExp(cause));
  }
});

test("a plugin that fails to load is told of once, and again when it is mended", async () => {
  const { box, telegram, service, run } = await gate({ config: { plugins: ["missing.mjs"] } });
  for (const command of ["ls", "pwd"]) expect((await run(command).answer).decision).toBe("deny");
  await telegram.message(/is blocked.*missing\.mjs.*failed to load/s);
  expect((await service.status()).problems).toHaveLength(1);
  box.configure({ plugins: [] });
  await telegram.message(/mended/);
  expect(telegram.messages).toHaveLength(2);
});

test("a bare yes after another session's question approves no card", async () => {
  const { telegram, agent, ask } = await working();
  const { card, answer } = await ask("npm install express", { session_id: "other" });
  await agent.finish("Shall I push it?");
  await telegram.message(/Finished/);
  expect((await telegram.ask("yes")).text).toContain("nothing changed");
  await telegram.tap(card, "Deny");
  expect((await answer).decision).toBe("deny");
});

test("the word of a delivery can be replied to, and 'Stop.' is a stop", async () => {
  const { telegram, agent, notice } = await finished();
  const receipt = await telegram.ask("push it", { replyTo: notice });
  expect((await telegram.ask("and tag it", { replyTo: receipt })).text).toMatch(/^Delivered/);
  expect((await telegram.ask("Stop.", { replyTo: notice })).text).toContain("Stopped");
  expect(await agent.bash("pwd")).toBe("deny");
});

test("/stop in reply to a question stops its session", async () => {
  const { telegram, agent, hook } = await working();
  const { answer } = hook(QUESTION);
  telegram.say("/stop", { replyTo: await telegram.message(/Which store/) });
  const { behavior, message } = (await answer).said.decision;
  expect(behavior).toBe("deny");
  expect(message).toMatch(/^tapgate: The owner has stopped this session\. End your turn now\./);
  expect(await agent.bash("pwd")).toBe("deny");
});

test("a reply that fails on a broken config lifts no stop", async () => {
  const { box, telegram, service, notice } = await finished();
  await telegram.ask("stop", { replyTo: notice });
  box.write(box.home.config, "{ broken");
  await telegram.message(/is blocked/);
  expect((await telegram.ask("go on", { replyTo: notice })).text).toContain("not valid JSON");
  await statesBecome(service, "stopped");
});

test("a stop of all sessions shows in status, and spares the doctor's probe", async () => {
  const { telegram, run } = await gate();
  await telegram.ask("stop");
  expect((await telegram.ask("status")).text).toContain("Sessions are stopped");
  expect((await run("pwd", { session_id: "tapgate-doctor" }).answer).decision).toBe("allow");
});

test("a plugin's fault is still known after a restart", async () => {
  const { telegram, service, serve, run } = await gate({ config: { plugins: ["missing.mjs"] } });
  await run("ls").answer;
  await telegram.message(/is blocked/);
  await service.stop();
  const restarted = await serve();
  await expect
    .poll(async () => (await restarted.status()).problems, { timeout: 10_000 })
    .toEqual([expect.stringContaining("missing.mjs")]);
});

test("status gives the size of the exports, in chat and on the command line", async () => {
  const { box, telegram } = await gate();
  expect((await box.cli(["status"])).stdout).not.toContain("Exports");
  for (const name of ["a.csv", "b.tar.gz"]) box.write(`${box.home.exports}/${name}`, "x".repeat(1_500_000));
  expect((await telegram.ask("status")).text).toContain("Exports: 3 MB");
  expect((await box.cli(["status"])).stdout).toContain("Exports: 3 MB");
});
