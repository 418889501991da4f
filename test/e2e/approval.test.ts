import { hostname } from "node:os";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { onPhone } from "../support/phone.ts";
import { until } from "../support/sandbox.ts";
import { bashPayload, decisions, startHook, startService } from "../support/service.ts";
import { buttonsOf, STRANGER } from "../support/telegram/server.ts";

const INSTALL = "npm install express";

test("Approve lets the command run, and the card and the record say who decided", async () => {
  const { box, telegram, ask } = await gate();
  const { card, answer } = await ask(INSTALL);
  expect(card.text.startsWith(INSTALL)).toBe(true);
  expect(card.text).toContain(`project on ${hostname()}`);
  expect(card.text).toMatch(/Expires at \d\d:\d\d/);

  expect(await telegram.tap(card, "Approve")).toBe("Approved.");
  expect(await answer).toMatchObject({ code: 0, decision: "allow" });
  await telegram.shows(card, /✅ Approved by Owner/);
  expect(buttonsOf(card)).toEqual(["↩️ Undo"]);
  expect(await decisions(box)).toMatchObject([{ command: INSTALL, outcome: "approved", by: "Owner" }]);
});

test("Deny blocks it", async () => {
  const { telegram, ask } = await gate();
  const { card, answer } = await ask(INSTALL);
  await telegram.tap(card, "Deny");
  expect(await answer).toMatchObject({ code: 2, decision: "deny", stderr: expect.stringContaining("another route") });
  await telegram.shows(card, /❌ Denied by Owner/);
});

test("silence blocks it after one reminder, and a late tap changes nothing", async () => {
  const { box, telegram, ask } = await gate({ config: { timeoutSeconds: 6 } });
  const { card, answer } = await ask(INSTALL);
  const asSent = structuredClone(card);
  expect(await answer).toMatchObject({ code: 2, reason: expect.stringContaining("expired") });
  await telegram.shows(card, /expired/);
  expect(telegram.messages.slice(1)).toMatchObject([
    { text: expect.stringContaining("Reminder"), replyTo: card.message_id },
  ]);
  expect(await telegram.tap(asSent, "Approve")).toMatch(/nothing changed.*expired/);
  expect(await decisions(box)).toMatchObject([{ outcome: "expired" }]);
});

test("--max-wait shortens the wait", async () => {
  const { run } = await gate();
  expect(await run(INSTALL, {}, ["--max-wait", "2"]).answer).toMatchObject({
    code: 2,
    reason: expect.stringContaining("expired"),
  });
});

test("a second tap, a stranger's tap and a forged button change nothing", async () => {
  const { box, telegram, ask } = await gate();
  const { card, answer, child } = await ask(INSTALL);
  const asSent = structuredClone(card);
  expect(await telegram.tap(card, "Approve", STRANGER)).toMatch(/Only an approver/);
  expect(await telegram.tap(card, "approve:nothing")).toMatch(/no longer known/);
  expect(await telegram.tap(card, "constructor:x")).toMatch(/no longer does anything/);
  expect(child.exitCode).toBeNull();

  await telegram.tap(card, "Deny");
  expect(await telegram.tap(asSent, "Approve")).toMatch(/Already settled.*Denied by Owner/);
  expect((await answer).code).toBe(2);
  expect(await decisions(box)).toMatchObject([{ outcome: "denied" }]);
});

test("each of several sessions gets its own answer", async () => {
  const { telegram, ask } = await gate();
  const first = await ask("npm install left", { session_id: "a" });
  const second = await ask("npm install right", { session_id: "b" });
  await telegram.tap(second.card, "Approve");
  await telegram.tap(first.card, "Deny");
  expect([(await first.answer).decision, (await second.answer).decision]).toEqual(["deny", "allow"]);
});

test.each(["SIGTERM", "SIGKILL"] as const)("the card closes as cancelled when the hook gets %s", async (signal) => {
  const { box, telegram, ask } = await gate();
  const { card, child } = await ask(INSTALL);
  child.kill(signal);
  await telegram.shows(card, /cancelled: the agent went away/);
  expect(await decisions(box)).toMatchObject([{ outcome: "cancelled" }]);
});

test("the card closes as cancelled when the agent is killed and its hook lives on", async () => {
  const { box, telegram } = await gate();
  const hook = `"${process.execPath}" "${new URL("../../dist/hook.cjs", import.meta.url).pathname}" || exit 2`;
  const script = `require("node:child_process").spawnSync(${JSON.stringify(hook)}, { shell: true, input: process.argv[1] })`;
  const agent = box.start(process.execPath, ["-e", script, JSON.stringify(bashPayload(box, INSTALL))]);
  const card = await telegram.card();
  agent.child.kill("SIGKILL");
  await telegram.shows(card, /cancelled/);
});

test.each(["SIGTERM", "SIGKILL"] as const)(
  "after the service gets %s, the card that was sent still works",
  async (signal) => {
    const { box, telegram, service, serve, ask } = await gate();
    const { card, answer } = await ask(INSTALL);
    await telegram.ask("pending");
    await service.stop(signal);
    await serve();
    await telegram.tap(card, "Approve");
    expect((await answer).decision).toBe("allow");
    await telegram.shows(card, /Approved/);
    expect(telegram.messages.filter(({ text }) => text.startsWith(INSTALL))).toHaveLength(1);
    expect(await decisions(box)).toMatchObject([{ outcome: "approved" }]);
  },
);

test("with no service, local verdicts work and an ask is blocked with the fix", async () => {
  const box = sandbox();
  const verdictOn = (command: string) => startHook(box, bashPayload(box, command)).answer;
  expect(await verdictOn("git status && ls")).toMatchObject({ code: 0, decision: "allow" });
  expect(await verdictOn("sudo true")).toMatchObject({ code: 2, decision: "deny" });
  expect(await verdictOn(INSTALL)).toMatchObject({ code: 2, stderr: expect.stringContaining("tapgate serve") });
  expect((await decisions(box)).map(({ outcome }) => outcome)).toEqual(["allowed", "blocked", "unreachable"]);
});

test("with no bot and no terminal, the service prints the next steps and an ask is blocked", async () => {
  const box = sandbox();
  const service = await startService(box);
  expect(service.output.stdout).toContain("tapgate setup");
  const answer = await startHook(box, bashPayload(box, INSTALL)).answer;
  expect(answer).toMatchObject({ code: 2, stderr: expect.stringContaining("no Telegram bot is paired") });
});

test("a second service on the same home refuses to start", async () => {
  const { box, service } = await gate();
  expect(await box.cli(["serve"])).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  expect((await service.status()).pending).toBe(0);
});

test("tapgate ask exits 0 or 2, and runs nothing", async () => {
  const { box, telegram } = await gate();
  expect((await box.cli(["ask", "ls"])).code).toBe(0);
  expect((await box.cli(["ask", "sudo true"])).code).toBe(2);
  for (const [label, code] of [
    ["Approve", 0],
    ["Deny", 2],
  ] as const) {
    const asking = box.cli(["ask", "touch marker"]);
    await telegram.tap(await telegram.card(), label);
    expect((await asking).code).toBe(code);
  }
  expect((await box.start("ls", []).finished).stdout).toBe("");
});

test("the bot lists its commands in Telegram's menu and in help", async () => {
  const { telegram } = await gate();
  const names = (await until("the menu", () => telegram.state.menu.length > 0 && telegram.state.menu)).map(
    ({ command }) => command,
  );
  expect(names).toEqual(expect.arrayContaining(["stats", "export", "history", "status", "help", "pending", "rules"]));
  const help = await telegram.ask("/help@gate_test_bot");
  for (const name of names) expect(help.text).toContain(`/${name}`);
  expect(onPhone(help.text).length).toBeLessThanOrEqual(20);
  await telegram.tap(help, "What each command does");
  const { text } = await telegram.message(/The slash is optional/);
  for (const { description } of telegram.state.menu) expect(text).toContain(description);
});
