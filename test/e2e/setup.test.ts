import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "../../src/base/config/config.ts";
import { sandbox } from "../support/fixtures.ts";
import { joinMachine } from "../support/machines.ts";
import { atTerminal } from "../support/pty.ts";
import { bashPayload, startHook, startService } from "../support/service.ts";
import { ANONYMOUS, OWNER, STRANGER, startTelegram, TOKEN } from "../support/telegram/server.ts";

const DOWN = "\x1b[B";

test("the first start leads from a token to a paired phone, an installed hook and a first approval", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const box = sandbox();
  box.write(box.home.env, "# mine\r\nTAPGATE_PORT=0\r\nTELEGRAM_BOT_TOKEN=\r\n");
  const call = { type: "tool_use", id: "1", name: "Bash", input: { command: "mkdir build" } };
  box.write(join(box.userHome, ".claude/projects/p/s.jsonl"), { cwd: box.project, message: { content: [call] } });
  box.write(join(box.userHome, ".claude/settings.json"), { permissions: { allow: ["Bash(git:*)"] } });
  const terminal = atTerminal(box, ["serve"], { TELEGRAM_API_ROOT: telegram.url });
  const answer = async (question: RegExp, keys: string) => {
    await terminal.sees(question);
    terminal.type(keys);
  };

  await answer(/Run `tapgate setup` now/, "y");
  await answer(/Paste the token/, "123:wrong\r");
  await answer(/does not accept that token.*Paste the token/s, `${TOKEN}\r`);
  const [, secret] = await terminal.sees(/t\.me\/gate_test_bot\?start=([\w-]{1,64})\s.*█/s);
  telegram.say("/start guess", { from: STRANGER, chat: STRANGER.id });
  expect((await telegram.ask(`/start ${secret}`, ANONYMOUS)).text).toContain("Remain Anonymous");
  telegram.say(`/start ${secret}`);
  await terminal.sees(/Paired with Owner/);
  await answer(/git:\*.*Take these rules over/s, "\r");
  await answer(/your Claude Code history/, "y");
  await answer(/relaxed.*100.*What may run without asking/s, "\r");
  await answer(/"whenUnsure": "agent".*Who decides/s, "\r");
  await answer(/Install the hook for Claude Code/, "y");
  await answer(/when a usage limit resets/, "y");
  await answer(/at every login/, "n");
  const card = await telegram.card("npm install express");
  await telegram.tap(card, "Approve");
  await terminal.sees(/approved by Owner.*acceptEdits.*ready/s);
  await telegram.shows(card, /Approved/);

  expect(terminal.screen()).not.toContain(TOKEN);
  expect(readFileSync(box.home.env, "utf8")).toMatch(
    new RegExp(`^# mine\nTAPGATE_PORT=0\nTELEGRAM_BOT_TOKEN=.*APPROVER_IDS="${OWNER.id}"`, "s"),
  );
  expect(statSync(box.home.env).mode & 0o777).toBe(0o600);
  expect(loadConfig(box.home)).toMatchObject({ profile: "relaxed", presence: "auto" });
  expect(readFileSync(join(box.userHome, ".claude/settings.json"), "utf8")).toMatch(
    /hook\.cjs.*"autoContinueAtUsageLimit": true/s,
  );

  telegram.say(`/start ${secret}`, { from: STRANGER, chat: STRANGER.id });
  const hook = startHook(box, bashPayload(box, "frob"));
  const next = await telegram.card("frob");
  expect(await telegram.tap(next, "Approve", STRANGER)).toMatch(/Only an approver/);
  await telegram.tap(next, "Deny");
  expect((await hook.answer).decision).toBe("deny");

  expect((await startHook(box, bashPayload(box, "git tag v1")).answer).decision).toBe("allow");
  const forced = startHook(box, bashPayload(box, "git push --force origin topic"));
  await telegram.tap(await telegram.card("--force"), "Deny");
  expect((await forced.answer).decision).toBe("deny");
});

test("setup waits for a running service to be stopped, and keeps the token that was pasted", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const box = sandbox();
  const service = await startService(box);
  const terminal = atTerminal(box, ["setup"], { TELEGRAM_API_ROOT: telegram.url });
  await terminal.sees(/Paste the token/);
  terminal.type(`${TOKEN}\r`);
  await terminal.sees(/Have you stopped it/);
  await service.stop();
  terminal.type("y");
  telegram.say(`/start ${(await terminal.sees(/\?start=([\w-]+)\s/))[1]}`);
  await terminal.sees(/Paired with Owner/);
  expect(readFileSync(box.home.env, "utf8")).toContain(TOKEN);
});

test("a service that starts at login gets the bot that only the shell's environment knew", async () => {
  const telegram = await startTelegram();
  onTestFinished(() => telegram.close());
  const box = sandbox();
  for (const manager of ["systemctl", "launchctl"]) {
    box.write(join(box.root, "bin", manager), "#!/bin/sh\n");
    chmodSync(join(box.root, "bin", manager), 0o700);
  }
  const terminal = atTerminal(box, ["setup"], { ...telegram.env, PATH: `${join(box.root, "bin")}:${box.env.PATH}` });
  for (const [question, keys] of [
    [/Keep it/, "y"],
    [/What may run/, "\r"],
    [/Who decides/, `${DOWN}\r`],
    [/Install the hook/, "n"],
    [/at every login/, "y"],
  ] as const) {
    await terminal.sees(question);
    terminal.type(keys);
  }
  await terminal.sees(/Installed and started/);
  await startService(box);
  expect((await telegram.card()).text).toContain("npm install express");
});

test("on a joined machine, setup asks for no second bot", async () => {
  const box = sandbox();
  const other = await joinMachine(box, (await startService(box)).origin, "server");
  const terminal = atTerminal(other.box, ["setup"]);
  await terminal.sees(/What may run/);
  expect(terminal.screen()).not.toContain("BotFather");
});

test("without a terminal, setup asks nothing and names the manual way", async () => {
  const box = sandbox();
  expect(await box.cli(["setup"], { input: `${TOKEN}\n` })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(".env.example"),
  });
  expect(existsSync(box.home.dir)).toBe(false);
});
