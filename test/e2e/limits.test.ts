import { expect, test } from "vitest";
import { MAX_PENDING } from "../../src/service/approvals/admission.ts";
import { serviceClient } from "../../src/wire/client.ts";
import { MAX_BODY_BYTES } from "../../src/wire/protocol.ts";
import { gate } from "../support/gate.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { until } from "../support/sandbox.ts";

const BURST = 125;

/** Resolves once the request is stored. */
const submit = (client, request, onEnd) =>
  new Promise((resolve, reject) => finalReply(client, request, resolve).then(onEnd, reject));

test("a burst is taken up to the limit on pending requests, the rest is refused, and answers still work", async () => {
  const { box, telegram, service } = await gate();
  const client = serviceClient(box.home);
  const first = finalReply(client, askRequestFor("frob first"));
  const card = await telegram.card();
  const refusals = [];
  // Each burst fits the queue of connections that every system allows.
  for (let sent = 0; sent < MAX_PENDING; sent += BURST) {
    const burst = Array.from({ length: BURST }, (_, index) => askRequestFor("frob", { session: `s${index}` }));
    await Promise.all(burst.map((request) => submit(client, request, (reply) => refusals.push(reply))));
  }
  expect((await service.status()).pending).toBe(MAX_PENDING);
  expect(await until("the refusal", () => refusals[0])).toMatchObject({ state: "blocked", by: "queue limit" });
  await telegram.tap(card, "Approve");
  expect((await first).state).toBe("approved");
}, 180_000);

test("a malformed or oversized request is refused, and the service carries on", async () => {
  const { box, service } = await gate();
  const client = serviceClient(box.home);
  await expect(finalReply(client, askRequestFor("frob", { parts: [] }))).rejects.toThrow(/400.*malformed.*parts/s);
  await expect(client.deliver("x".repeat(MAX_BODY_BYTES + 1))).rejects.toThrow(/too large|EPIPE|ECONNRESET/);
  expect(await service.status()).toMatchObject({ ok: true, pending: 0 });
});

test("a command just under 1 MB reaches the owner whole, and one over it is blocked", async () => {
  const { telegram, ask, run } = await gate();
  const command = `frob '${"x ".repeat(499_000)}'`;
  const { card, answer } = await ask(command);
  expect(telegram.messages[0].bytes.toString() === command).toBe(true);
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  expect(await run(`echo ${"x".repeat(1_100_000)}`).answer).toMatchObject({
    code: 2,
    reason: expect.stringContaining("1 MB"),
  });
});
