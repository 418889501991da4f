import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { decisions, startService } from "../support/service.ts";
import { Refused } from "../support/telegram/rules.ts";
import { GROUP, OWNER, TOKEN } from "../support/telegram/server.ts";

const INSTALL = "npm install express";

const reaches = (service, state: string) =>
  until(`Telegram's state to be ${state}`, async () => {
    const status = await service.status();
    return status.telegram.state === state && status;
  });

test("while Telegram is down nothing is allowed, and when it is back the card goes out", async () => {
  const { box, telegram, service, run } = await gate();
  await reaches(service, "ok");
  telegram.fail("*", "drop");
  const { answer, child } = run(INSTALL);
  await until("two tries", () => telegram.calls.filter(({ method }) => method === "sendMessage").length >= 2);
  expect(await reaches(service, "down")).toMatchObject({ ok: false, pending: 1, telegram: { queued: 1 } });
  expect(child.exitCode).toBeNull();

  telegram.recover();
  await telegram.tap(await telegram.card(), "Approve");
  expect((await answer).decision).toBe("allow");
  expect((await reaches(service, "ok")).ok).toBe(true);

  const [{ id }] = await decisions(box);
  expect((await box.cli(["log", id])).stdout).toMatch(/sendMessage.*cannot be reached/);
  await service.stop();
  const logs = readdirSync(box.home.logs).map((name) => readFileSync(join(box.home.logs, name), "utf8"));
  expect(logs.join() + service.output.stderr).toContain("sendMessage");
  expect(logs.join() + service.output.stderr).not.toContain(TOKEN.split(":")[1]);
});

test.each([
  ["is down", "drop", /cannot be reached/],
  ["hangs", "hang", /cannot be reached/],
  ["fails", new Refused(502, "Bad Gateway"), /502/],
  ["limits us for an hour", new Refused(429, "Too Many Requests", { retry_after: 3600 }), /429/],
])("where Telegram %s for longer than the retries last, the request ends as unreachable", async (_, fault, cause) => {
  const { box, telegram, run } = await gate({ config: { sendRetrySeconds: 2 } });
  telegram.fail("sendMessage", fault);
  expect(await run(INSTALL).answer).toMatchObject({ code: 2, reason: expect.stringMatching(cause) });
  expect(await decisions(box)).toMatchObject([{ outcome: "unreachable" }]);
});

test("a 429 is waited out, shown and recorded", async () => {
  const { telegram, service, run } = await gate();
  telegram.fail("sendMessage", new Refused(429, "Too Many Requests", { retry_after: 3 }), 1);
  run(INSTALL);
  await until("the limit to show", async () => (await service.status()).telegram.limitedUntil);
  await telegram.card();
  const [refused, sent] = telegram.calls.filter(({ method }) => method === "sendMessage");
  expect(sent.at - refused.at).toBeGreaterThan(2990);
  expect((await telegram.ask("status")).text).toMatch(/Rate limits: 1 in the past day.*for 3 s/);
});

test("a blocked bot ends a request at once, and recovers when it is unblocked", async () => {
  const { telegram, service, run, ask } = await gate();
  telegram.fail("sendMessage", new Refused(403, "Forbidden: bot was blocked by the user"));
  expect((await run(INSTALL).answer).reason).toMatch(/unreachable.*blocked by the user/);
  expect((await reaches(service, "cannot-send")).ok).toBe(false);
  telegram.recover();
  await ask(INSTALL);
  await reaches(service, "ok");
});

test("with a revoked token the service stays up and says so", async () => {
  const { service, run } = await gate({ env: { TELEGRAM_BOT_TOKEN: "1:revoked" } });
  expect((await reaches(service, "bad-token")).ok).toBe(false);
  expect((await run(INSTALL).answer).reason).toMatch(/unreachable.*401/);
});

test("another poller is reported to the owner, and answers work again once it is gone", async () => {
  const { telegram, service, ask } = await gate();
  await reaches(service, "ok");
  telegram.fail("getUpdates", new Refused(409, "Conflict: terminated by other getUpdates request"));
  expect((await reaches(service, "conflict")).ok).toBe(false);
  await telegram.message(/Another poller/);
  const { card, answer } = await ask(INSTALL);
  telegram.recover();
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  await reaches(service, "ok");
  expect(telegram.calls.filter(({ method }) => method === "setMyCommands")).toHaveLength(1);
});

test("status says so where the cards' chat refuses messages", async () => {
  const { telegram, run } = await gate({ chatId: GROUP, env: { TELEGRAM_APPROVER_IDS: `${OWNER.id}` } });
  telegram.fail("sendMessage", new Refused(403, "Forbidden: bot was kicked from the group chat"), 1);
  await run(INSTALL).answer;
  expect((await telegram.ask("status", { chat: OWNER.id })).text).toMatch(/⚠️ Telegram refused/);
});

test("a card whose edit was refused closes when it is tapped again", async () => {
  const { telegram, ask } = await gate();
  const { card } = await ask(INSTALL);
  telegram.fail("editMessageText", new Refused(403, "Forbidden: bot was blocked by the user"), 1);
  await telegram.tap(card, "Deny");
  await until("the edit", () => telegram.calls.some(({ method }) => method === "editMessageText"));
  expect(await telegram.tap(card, "Approve")).toMatch(/Already settled/);
  await telegram.shows(card, /Denied/);
});

test("a replayed tap does not answer the next request for the same command", async () => {
  const { box, telegram, service, ask } = await gate();
  const first = await ask(INSTALL);
  await telegram.tap(first.card, "Approve");
  await first.answer;
  await ask(INSTALL);
  telegram.replay(...telegram.state.history);
  await telegram.caughtUp();
  expect((await service.status()).pending).toBe(1);
  expect(await decisions(box)).toHaveLength(1);
});

test("a decision waits for neither a hanging toast nor a failing edit, and the card catches up", async () => {
  const { telegram, ask } = await gate();
  const { card, answer } = await ask(INSTALL);
  telegram.fail("answerCallbackQuery", "hang");
  telegram.fail("editMessageText", "drop");
  telegram.press(card, "Approve");
  expect((await answer).decision).toBe("allow");
  expect(card.text).not.toContain("Approved");
  telegram.recover();
  await telegram.shows(card, /Approved/);
});

test("a deleted card does not undo its decision", async () => {
  const { box, telegram, service, ask } = await gate();
  const { card, answer } = await ask(INSTALL);
  card.deleted = true;
  telegram.say("yes");
  expect((await answer).decision).toBe("allow");
  await until("the edit", () =>
    telegram.calls.some(({ method, status }) => method === "editMessageText" && status === 400),
  );
  expect((await service.status()).ok).toBe(true);
  expect(await decisions(box)).toMatchObject([{ outcome: "approved" }]);
});

test("a card that was sent twice, because Telegram's answer was lost, is closed twice", async () => {
  const { telegram, run } = await gate();
  telegram.fail("sendMessage", "lose-answer", 1);
  const { answer } = run(INSTALL);
  const cards = [await telegram.card(), await telegram.card()];
  await telegram.tap(cards[0], "Deny");
  expect((await answer).decision).toBe("deny");
  for (const card of cards) await telegram.shows(card, /Denied/);
});

test("an upgraded group gets the waiting cards again, and is remembered after a restart", async () => {
  const upgraded = -1009001;
  const { telegram, service, serve, ask } = await gate({
    chatId: GROUP,
    env: { TELEGRAM_APPROVER_IDS: `${OWNER.id}` },
  });
  const waiting = await ask("frob one");
  telegram.state.movedChats.set(GROUP, upgraded);
  expect((await ask("frob two")).card.chat.id).toBe(upgraded);
  telegram.say("yes", { chat: upgraded, replyTo: await telegram.card("frob one") });
  expect((await waiting.answer).decision).toBe("allow");

  await service.stop();
  await serve();
  expect((await telegram.ask("/pending", { chat: upgraded })).text).toContain("frob two");
});

test("calls go through HTTPS_PROXY, to an API root that may end in a slash", async () => {
  const { box, telegram, service, ask } = await gate();
  await service.stop();
  const asked = new Set<string>();
  const proxy = createServer().on("connect", (request, client) => {
    asked.add(request.url);
    const upstream = connect(Number(new URL(telegram.url).port), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    for (const socket of [client, upstream]) socket.on("error", () => {});
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  await startService(box, { ...telegram.env, TELEGRAM_API_ROOT: "http://telegram.invalid:8081/", HTTPS_PROXY });

  const { card, answer } = await ask(`frob ${"word ".repeat(1000)}`);
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  expect([...asked]).toEqual(["telegram.invalid:8081"]);
});
