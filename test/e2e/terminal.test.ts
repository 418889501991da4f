import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { sandbox } from "../support/fixtures.ts";
import { atTerminal } from "../support/pty.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { built, until } from "../support/sandbox.ts";
import { bashPayload, decisions, startHook } from "../support/service.ts";
import { startTelegram } from "../support/telegram/server.ts";

async function serveAtTerminal(env?: Record<string, string>, config = {}) {
  const box = sandbox();
  box.configure(config);
  const terminal = atTerminal(box, ["serve"], env);
  if (!env) {
    await terminal.sees(/Run `tapgate setup` now/);
    terminal.type("n");
  }
  await terminal.sees(/ready/);
  const run = (command: string) => startHook(box, bashPayload(box, command));
  return { box, terminal, run };
}

test("with no bot, requests appear in the terminal and a key answers them", async () => {
  const { box, terminal, run } = await serveAtTerminal();
  for (const [key, decision] of [
    ["y", "allow"],
    ["n", "deny"],
    ["s", "allow"],
  ]) {
    const { answer } = run("docker compose up -d");
    await terminal.sees(/│ docker compose up -d.*\[y\] approve/s);
    terminal.type(key);
    expect((await answer).decision).toBe(decision);
  }
  expect((await run("docker compose up -d").answer).decision).toBe("allow");
  expect((await decisions(box)).map(({ by }) => by)).toEqual([
    "terminal",
    "terminal",
    "terminal",
    expect.stringMatching(/^grant/),
  ]);
  terminal.type("\x03");
  expect((await terminal.finished).code).toBe(0);
});

test("the terminal answers questions by number and in words, and denies with a masked reason", async () => {
  const { box, terminal, run } = await serveAtTerminal();
  const question = (text: string) => ({ text, options: [{ label: "Redis" }, { label: "SQLite" }], multiSelect: false });
  const questions = [question("Which store?"), question("Which cache?")];
  const reply = finalReply(serviceClient(box.home), askRequestFor("", { kind: "question", parts: [], questions }));
  await terminal.sees(/Which store.*\[2\] SQLite/s);
  terminal.type("2");
  await terminal.sees(/Which cache.*\[t\] type/s);
  // The second key of a double press is not for a question that nobody has read yet.
  terminal.type("2");
  await sleep(600);
  terminal.type("t");
  await terminal.sees(/Your own answer: /);
  terminal.type("none at all\r");
  expect((await reply).answers).toEqual([{ options: [1] }, { options: [], text: "none at all" }]);

  const { answer } = run("frob");
  await terminal.sees(/│ frob.*\[t\] type/s);
  terminal.type("t");
  await terminal.sees(/why: /);
  terminal.type(`use ghp_${"a1B2".repeat(9)}\r`);
  expect((await answer).reason).toContain("use [masked]");
});

test("a command cannot draw on the terminal, and pasted text answers nothing", async () => {
  const { terminal, run } = await serveAtTerminal();
  const { answer } = run("frob '\u001b[2Jx\nlow risk'");
  await terminal.sees(/│ frob '\\u\{001B\}\[2Jx\r\n│ low risk'.*\[y\]/s);
  terminal.type("yes, very");
  await sleep(300);
  terminal.type("n");
  expect((await answer).decision).toBe("deny");
});

test("beside Telegram, the first answer wins on both", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const { terminal, run } = await serveAtTerminal(telegram.env);
  const first = run("frob one");
  const card = await telegram.card();
  await terminal.sees(/frob one.*\[y\]/s);
  terminal.type("n");
  expect((await first.answer).decision).toBe("deny");
  await telegram.shows(card, /Denied by terminal/);

  const second = run("frob two");
  await telegram.tap(await telegram.card(), "Approve");
  expect((await second.answer).decision).toBe("allow");
  await terminal.sees(/Approved by Owner/);
});

test("a request that the terminal kept pending through an outage gets its card afterwards", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const { box, run } = await serveAtTerminal(telegram.env, { sendRetrySeconds: 1 });
  telegram.fail("sendMessage", "drop");
  const { answer } = run("frob");
  await until("the first try", () => telegram.calls.some(({ method }) => method === "sendMessage"));
  await until("the sending to be given up", async () => (await serviceClient(box.home).status()).telegram.queued === 0);
  telegram.recover();
  await telegram.tap(await telegram.card(), "Approve");
  expect((await answer).decision).toBe("allow");
});

test("sign-in links show on a terminal only, and a pipe answers nothing", async () => {
  const { terminal } = await serveAtTerminal();
  const [, first] = await terminal.sees(/Dashboard: (\S+#\S+)/);
  terminal.type("l");
  expect((await terminal.sees(/Dashboard: (\S+#\S+)/))[1]).not.toBe(first);

  const box = sandbox();
  const piped = box.start(process.execPath, [built("cli.js"), "serve"], { input: null });
  await until("the service", () => piped.output.stdout.includes("ready"));
  const typing = setInterval(() => piped.child.stdin.write("y"), 20);
  onTestFinished(() => clearInterval(typing));
  expect((await startHook(box, bashPayload(box, "frob")).answer).decision).toBe("deny");
  expect(piped.output.stdout).not.toContain("#");
});

test("the terminal takes an option whose number has two digits", async () => {
  const { box, terminal } = await serveAtTerminal();
  const options = Array.from({ length: 12 }, (_, at) => ({ label: `Month ${at + 1}` }));
  const questions = [{ text: "When?", options, multiSelect: false }];
  const reply = finalReply(serviceClient(box.home), askRequestFor("", { kind: "question", parts: [], questions }));
  await terminal.sees(/\[12\] Month 12/);
  terminal.type("1");
  await terminal.sees(/Option: |Answered/);
  terminal.type("2\r");
  expect((await reply).answers).toEqual([{ options: [11] }]);
});
