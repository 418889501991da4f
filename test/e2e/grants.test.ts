import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withLog } from "../../src/store/record/spool-reader.ts";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { buttonsOf } from "../support/telegram/server.ts";

const UP = "docker compose up -d";

test("This session lets the command through in that session alone, and not its neighbours", async () => {
  const { box, telegram, ask, run } = await gate();
  const first = await ask(UP);
  expect(first.card.text).toMatch(/allows: docker compose up/);
  await telegram.tap(first.card, "This session");
  expect((await first.answer).decision).toBe("allow");
  expect((await run(`ls && ${UP}`).answer).decision).toBe("allow");
  expect((await decisions(box)).at(-1)).toMatchObject({
    outcome: "allowed",
    by: expect.stringContaining("grant docker compose up"),
  });

  expect((await ask(UP, { session_id: "another" })).card.text).toContain("session another");
  expect((await ask(`${UP} && frob`)).card.text).toContain("frob");
  expect((await ask(`${UP} > /etc/motd`)).card.text).toContain("/etc/motd");
});

test("Always holds in the project across sessions and restarts, until Revoke", async () => {
  const { box, telegram, ask, run, service, serve } = await gate();
  const { card } = await ask(UP);
  await telegram.tap(card, "Always");
  await telegram.shows(card, /always\nRule: docker compose up/);
  await service.stop("SIGKILL");
  await serve();
  expect((await run(UP, { session_id: "another" }).answer).decision).toBe("allow");

  const elsewhere = join(box.userHome, "elsewhere");
  mkdirSync(elsewhere);
  expect((await ask(UP, { cwd: elsewhere })).card.text).toContain("elsewhere on");

  expect(await telegram.tap(card, "Revoke")).toMatch(/revoked/);
  await telegram.shows(card, /Rule revoked/);
  expect((await ask(UP)).card.text).toContain("project on");
});

test("Always is not offered for a high-risk command, and forging it changes nothing", async () => {
  const { telegram, ask, service } = await gate();
  const { card } = await ask("git push --force origin main");
  expect(buttonsOf(card).join()).not.toContain("Always");
  const forged = card.reply_markup.inline_keyboard[0][0].callback_data.replace("approve", "always");
  expect(await telegram.tap(card, forged)).toMatch(/not on offer/);
  expect((await service.status()).pending).toBe(1);
});

test("no grant lifts a block", async () => {
  const { box, telegram, ask, run } = await gate();
  await telegram.tap((await ask(UP)).card, "Always");
  box.configure({ deny: ["docker compose up *"] });
  expect((await run(UP).answer).decision).toBe("deny");
});

test("rules lists grants with their uses, and agents' rules, and revokes both", async () => {
  const { box, telegram, ask, run } = await gate();
  box.write(join(box.home.registered, `${"n".repeat(60)}.json`), {
    name: "n".repeat(60),
    pattern: "make *",
    action: "ask",
  });
  await telegram.tap((await ask(UP)).card, "Always");
  await run(UP).answer;
  await run(UP).answer;
  const list = await telegram.ask("Rules");
  expect(list.text).toMatch(/1\. docker compose up.*\nAlways in project on .*, 2 uses\n\n2\. make \*/);
  expect(await telegram.tap(list, "Revoke 1")).toMatch(/^Revoked: docker/);
  expect(await telegram.tap(list, "Revoke 1")).toMatch(/gone already/);
  expect(await telegram.tap(list, "Revoke 2")).toMatch(/^Revoked: n+/);
  expect((await telegram.ask("rules")).text).toMatch(/No grants/);
  expect((await ask(UP)).card.text).toContain(UP);
});

test("suggest proposes what the owner keeps approving, to accept in one tap", async () => {
  const { telegram, ask, run } = await gate();
  for (const command of [UP, UP, UP, "frob once"]) {
    const { card, answer } = await ask(command);
    await telegram.tap(card, "Approve");
    await answer;
  }
  const list = await telegram.ask("/suggest");
  expect(list.text).toMatch(/^1\. docker compose up.*\n.*saved 3 asks$/);
  await telegram.tap(list, "Accept 1");
  expect((await run(UP, { session_id: "another" }).answer).decision).toBe("allow");
  expect((await telegram.ask("suggest")).text).toMatch(/Nothing to suggest/);
});

test("a late approval is good for one retry of the identical command in that session", async () => {
  const { telegram, ask, run } = await gate();
  const { card, answer } = await ask(UP, {}, ["--max-wait", "2"]);
  await answer;
  await telegram.shows(card, /expired/);
  const expired = structuredClone(card);
  await telegram.tap(card, "Late approval");
  await telegram.shows(card, /allowed one retry/);

  expect((await ask(UP, { session_id: "another" })).card.text).toContain("session another");
  expect((await ask(`${UP} web`)).card.text).toContain("web");
  expect((await run(UP).answer).decision).toBe("allow");
  expect(await telegram.tap(expired, "Late approval")).toMatch(/already allowed/);
  expect((await ask(UP)).card.text).toContain("session session-");
});

test("a late approval settles the retry that already waits, and no later one", async () => {
  const { telegram, ask } = await gate();
  const expired = await ask(UP, {}, ["--max-wait", "3"]);
  await telegram.shows(expired.card, /expired/);
  await telegram.ask("pending");
  const retry = await ask(UP);
  await telegram.tap(expired.card, "Late approval");
  expect((await retry.answer).decision).toBe("allow");
  await telegram.shows(retry.card, /Approved by Owner/);
  expect((await ask(UP)).card.text).toContain(UP);
});

test("a grant and its revocation are on record", async () => {
  const { box, telegram, ask } = await gate();
  const { card } = await ask(UP);
  await telegram.tap(card, "Always");
  await telegram.shows(card, /Rule/);
  await telegram.tap(card, "Revoke");
  const notices = () => withLog(box.home, (log) => log.getEventsByType("notice"));
  await until("both notices", async () => (await notices()).length === 2);
  expect((await notices()).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Owner granted docker compose up.*project on .*, always$/),
    expect.stringMatching(/^Owner revoked the grant docker compose up/),
  ]);
});

test("a new session is told what is blocked and what the owner refused", async () => {
  const { telegram, ask, run } = await gate();
  const { answer } = await ask("npm install express");
  telegram.say("no, use pnpm");
  await answer;
  const { said } = await run("", { hook_event_name: "SessionStart", session_id: "next" }).answer;
  expect(said.additionalContext).toMatch(/Always blocked: .*sudo.*npm install express \(use pnpm\)/s);
});
