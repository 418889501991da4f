// A stop reaches what was meant, and holds until its owner lifts it.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { readStop } from "../../src/service/sessions/stop-words.ts";
import { runningCourier } from "../../src/wire/courier/pid-file.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { until } from "../support/sandbox.ts";
import { startSession, statesBecome } from "../support/sessions.ts";

const QUESTION = {
  hook_event_name: "PermissionRequest",
  tool_name: "AskUserQuestion",
  tool_input: { questions: [{ question: "Which store?", options: [{ label: "Redis" }] }] },
};

async function finished() {
  const whole = await gate({ config: { deskGraceSeconds: 0.2 } });
  const agent = await startSession(whole.box);
  await agent.type("Add a dark theme");
  await agent.finish("Shall I push it?");
  const decisionIn = async (session_id: string) => (await whole.run("pwd", { session_id }).answer).decision;
  return { ...whole, agent, decisionIn, notice: await whole.telegram.message(/Finished/) };
}

test.each([
  ...["stop", "Stop!!", "STOP NOW", "🛑 stop", "please stop it", "stop, stop!"].map((text) => [
    text,
    { isForAll: false },
  ]),
  ...["stop all", "Stop everything now."].map((text) => [text, { isForAll: true }]),
  ...["stop using tabs", "don't stop", "stopwatch", "now"].map((text) => [text, undefined]),
])("%j reads as the stop %j", (text, expected) => {
  expect(readStop(text)).toEqual(expected);
});

test("a stop outlives the agent's process, and can be lifted once that is gone", async () => {
  const { box, telegram, service } = await gate();
  const first = await startSession(box, { headless: true });
  await first.type("The nightly run");
  await telegram.tap(await telegram.ask("sessions"), "Stop 1");
  await first.send("SessionEnd");
  await first.kill();
  await statesBecome(service, "gone");

  const continued = await startSession(box, { headless: true });
  await continued.type("Go on");
  expect(await continued.bash("pwd")).toBe("deny");
  await continued.send("SessionEnd");
  await telegram.message(/Stopped/);
  await telegram.tap(await telegram.ask("sessions"), "Resume 1");
  expect(await continued.bash("pwd")).toBe("allow");
});

test("a reply is for its own session after a restart, and for none where that is not known", async () => {
  const { telegram, service, serve, ask, run } = await gate();
  const decisions = () =>
    Promise.all(["a", "b"].map(async (session_id) => (await run("pwd", { session_id }).answer).decision));
  const other = await telegram.ask("help");
  const { card, answer } = await ask("frob", { session_id: "a" });
  await telegram.tap(card, "Deny");
  await answer;
  await service.stop();
  const restarted = await serve();

  expect((await telegram.ask("stop", { replyTo: other })).text).toContain("Nothing changed");
  expect(await decisions()).toEqual(["allow", "allow"]);
  await telegram.ask("pause");
  const allStopped = await telegram.ask("stop");
  await telegram.ask("resume", { replyTo: card });
  expect((await telegram.ask("/resume", { replyTo: other })).text).toContain("Nothing changed");
  expect([await decisions(), (await restarted.status()).paused]).toEqual([["allow", "deny"], true]);
  await telegram.ask("resume", { replyTo: allStopped });
  expect([await decisions(), (await restarted.status()).paused]).toEqual([["allow", "allow"], false]);
});

test("no message that begins with stop lifts one, nor does one that was written before it", async () => {
  const { telegram, agent, notice, decisionIn } = await finished();
  for (const words of ["Stop!!", "stop now"])
    expect((await telegram.ask(words, { replyTo: notice })).text).toContain("Stopped");
  expect((await telegram.ask("stop touching the database", { replyTo: notice })).text).toContain("stays stopped");
  expect([await agent.bash("pwd"), await decisionIn("other"), agent.heard()]).toEqual(["deny", "allow", []]);

  for (const words of ["go on", "and push", "and tag", "stop"]) telegram.say(words, { replyTo: notice });
  await until(
    "four answers",
    () => telegram.messages.filter(({ text }) => /^(⏹|(Not d|D)elivered)/u.test(text)).length === 7,
  );
  expect(await agent.bash("pwd")).toBe("deny");
});

test("a plain stop in reply to a question stops its session, and is not its answer", async () => {
  const { telegram, run } = await gate();
  const { answer } = run("", QUESTION);
  telegram.say("Stop", { replyTo: await telegram.message(/Which store/) });
  expect((await answer).said.decision).toMatchObject({ behavior: "deny", message: expect.stringContaining("stopped") });
  expect((await run("pwd").answer).decision).toBe("deny");
});

test("the bot says which machines have confirmed a stop, and leaving the service lifts it", async () => {
  const { box, telegram, service } = await gate();
  const { box: there } = await joinMachine(box, service.origin, "server");
  const agent = await startSession(there);
  await statesBecome(service, "idle");
  expect((await telegram.ask("stop")).text).toMatch(/^⏹ Stopped\. Every session on \S+, server halts/);
  expect(await agent.bash("pwd")).toBe("deny");
  await telegram.ask("resume");
  await until("the stop to be lifted there", () => !existsSync(there.home.stops));

  const courier = await until("the courier", () => runningCourier(there.home));
  process.kill(courier, "SIGSTOP");
  const { text } = await telegram.ask("stop").finally(() => process.kill(courier, "SIGCONT"));
  expect(text).toMatch(/^⏹ Stopped\. Every session on [^,]+ halts.*\n⚠️ Not confirmed on server\./);
  await telegram.message(/now holds on server/);
  expect(await agent.bash("pwd")).toBe("deny");

  expect((await there.cli(["machine", "leave"])).stdout).toContain("lifted");
  expect(await agent.bash("pwd")).toBe("allow");
});

test.runIf(process.platform === "linux")(
  "on a full disk a finished turn is told, and a stop holds for its session alone, also across a restart",
  async () => {
    const { box, telegram, service, serve, agent, notice, decisionIn } = await finished();
    await agent.type("Now the tests");
    for (const pid of [service.child.pid, agent.pid]) execFileSync("prlimit", [`--pid=${pid}`, "--fsize=0:"]);
    await agent.send("Stop", { last_assistant_message: "The tests pass." });
    await telegram.message(/Finished.*The tests pass/s);

    expect((await telegram.ask("stop", { replyTo: notice })).text).toMatch(/^⏹ Stopped.*could not be stored/s);
    expect([await agent.bash("pwd"), await decisionIn("other")]).toEqual(["deny", "allow"]);
    await telegram.caughtUp();
    await service.stop("SIGKILL");
    await serve();
    expect([await agent.bash("pwd"), await decisionIn("other")]).toEqual(["deny", "allow"]);
    await telegram.ask("resume");
    expect(await agent.bash("pwd")).toBe("allow");
    expect(readdirSync(box.home.dir).filter((name) => /^stops?\.(?!.*tmp$)/.test(name))).toEqual([]);
  },
);
