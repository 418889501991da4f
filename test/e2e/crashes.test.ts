import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { gate } from "../support/gate.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { until } from "../support/sandbox.ts";
import { bashPayload, decisions, startHook, startService } from "../support/service.ts";

const INSTALL = "npm install express";

const called = (telegram, method: string) => until(method, () => telegram.calls.some((call) => call.method === method));

test("killed after storing a request and before its card, the next service sends the card", async () => {
  const { box, telegram, service, serve, run } = await gate();
  telegram.fail("sendMessage", "hang", 1);
  const { answer } = run(INSTALL);
  await called(telegram, "sendMessage");
  await service.stop("SIGKILL");
  await serve();
  await telegram.tap(await telegram.card(), "Approve");
  expect((await answer).decision).toBe("allow");
  expect(await decisions(box)).toMatchObject([{ outcome: "approved" }]);
});

test("killed the moment that a card leaves, the hook already knows to wait for the next service", async () => {
  const { box, telegram, service, serve, run } = await gate();
  await service.stop();
  const killer = join(box.root, "killer.cjs");
  writeFileSync(
    killer,
    `require("node:diagnostics_channel").subscribe("http.client.request.start", ({ request }) => {
      if (request.path.endsWith("/sendMessage")) process.kill(process.pid, "SIGKILL");
    });`,
  );
  const doomed = await startService(box, telegram.env, ["--require", killer]);
  const { answer } = run(INSTALL);
  await doomed.finished;
  // Longer than a hook waits for a service that it never heard from.
  await new Promise((resolve) => setTimeout(resolve, 2000));
  await serve();
  await telegram.tap(await telegram.card(), "Approve");
  expect((await answer).decision).toBe("allow");
  expect(await decisions(box)).toMatchObject([{ outcome: "approved" }]);
});

test("killed after the card went out and before it learnt of that, the card works and closes", async () => {
  const { box, telegram, service, serve, run } = await gate();
  telegram.fail("sendMessage", "lose-answer", 1);
  telegram.fail("sendMessage", "hang", 1);
  const { answer } = run(INSTALL);
  const card = await telegram.card();
  await service.stop("SIGKILL");
  telegram.recover();
  telegram.press(card, "Deny");
  await serve();
  expect((await answer).reason).toContain("denied");
  await telegram.shows(card, /Denied/);
  expect(await decisions(box)).toMatchObject([{ outcome: "denied" }]);
});

test("a tap made while the service is dead counts when it is back", async () => {
  const { box, telegram, service, serve, ask } = await gate();
  const { card, answer } = await ask(INSTALL);
  await service.stop("SIGKILL");
  telegram.press(card, "Approve");
  await serve();
  expect((await answer).decision).toBe("allow");
  expect(await decisions(box)).toMatchObject([{ outcome: "approved" }]);
});

test("killed after storing a decision, the next service tells the hook and edits the card", async () => {
  const { box, telegram, service, serve } = await gate();
  const client = serviceClient(box.home);
  const request = askRequestFor(INSTALL);
  const first = finalReply(client, request);
  telegram.fail("editMessageText", "hang", 1);
  const card = await telegram.card();
  await telegram.tap(card, "Approve");
  await Promise.all([first, called(telegram, "editMessageText")]);
  await service.stop("SIGKILL");

  await serve();
  expect(await finalReply(client, request)).toMatchObject({ state: "approved" });
  await expect(finalReply(client, { ...request, digest: "of another command" })).rejects.toThrow(/another command/);
  await telegram.shows(card, /Approved/);
  expect(await decisions(box)).toMatchObject([{ outcome: "approved" }]);
});

test("a request that expired while the service was dead cannot be approved by a tap from then", async () => {
  const { box, telegram, service, serve, ask } = await gate({ config: { timeoutSeconds: 3 } });
  const { card, answer } = await ask(INSTALL);
  await service.stop("SIGKILL");
  telegram.press(card, "Approve");
  expect((await answer).code).toBe(2);
  await serve();
  await telegram.shows(card, /expired/);
  expect(await decisions(box)).toMatchObject([{ outcome: "expired" }]);
});

test("taps that race the deadline leave the hook, the card and the record in agreement", async () => {
  const { box, telegram } = await gate();
  const client = serviceClient(box.home);
  for (const earlyMs of [40, 10, 0, -10]) {
    const deadline = Date.now() + 2500;
    const reply = finalReply(client, askRequestFor(`frob ${earlyMs}`, { waitMs: 2500 }));
    const card = await telegram.card();
    const asSent = structuredClone(card);
    await new Promise((resolve) => setTimeout(resolve, deadline - earlyMs - Date.now()));
    const toast = await telegram.tap(asSent, "Approve");
    const outcome = toast === "Approved." ? "approved" : "expired";
    expect((await reply).state).toBe(outcome);
    await telegram.shows(card, new RegExp(outcome, "i"));
    expect(await decisions(box)).toContainEqual(expect.objectContaining({ command: `frob ${earlyMs}`, outcome }));
  }
});

test("after a sleep that outlasts the deadline, the request has expired for hook and service alike", async () => {
  const { box, telegram, service } = await gate();
  await service.stop();
  // On waking, the wall clock has moved and timers have not.
  const sleeper = join(box.root, "sleeper.cjs");
  writeFileSync(sleeper, 'const { now } = Date; process.on("SIGUSR2", () => { Date.now = () => now() + 7200_000; });');
  const env = { NODE_OPTIONS: `--require ${sleeper}` };
  const sleeping = await startService(box, { ...telegram.env, ...env });
  const hook = startHook(box, bashPayload(box, INSTALL), ["--max-wait", "3600"], { env });
  const card = await telegram.card();
  const asSent = structuredClone(card);

  for (const { child } of [sleeping, hook]) child.kill("SIGUSR2");
  expect(await hook.answer).toMatchObject({ code: 2, reason: expect.stringContaining("expired") });
  expect(await telegram.tap(asSent, "Approve")).toMatch(/expired/);
  await telegram.shows(card, /expired/);
  expect(await decisions(box)).toMatchObject([{ outcome: "expired" }]);
});
