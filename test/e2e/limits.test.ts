import { expect, test } from "vitest";
import { MAX_PENDING } from "../../src/approvals/standing-orders.ts";
import { serviceClient } from "../../src/wire/client.ts";
import { MAX_BODY_BYTES } from "../../src/wire/protocol.ts";
import { gate } from "../support/gate.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";

const stored = (client, request) => new Promise((resolve) => finalReply(client, request, resolve).catch(() => {}));

test("past the limit on pending requests, an ask is refused and the others still work", async () => {
  const { box, telegram } = await gate();
  const client = serviceClient(box.home);
  const first = finalReply(client, askRequestFor("frob first"));
  const card = await telegram.card();
  for (let index = 1; index < MAX_PENDING; index++)
    await stored(client, askRequestFor("frob", { session: `s${index}` }));
  expect(await finalReply(client, askRequestFor("frob last"))).toMatchObject({ state: "blocked", by: "queue limit" });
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
