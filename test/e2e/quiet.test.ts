import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { startSession } from "../support/sessions.ts";

test("only cards and notices make a sound, and in quiet hours, which outlast a restart, nothing does", async () => {
  const env = { TZ: "Asia/Tokyo" };
  const { box, telegram, service, serve, ask } = await gate({ config: { deskGraceSeconds: 0.2 }, env });
  const agent = await startSession(box);
  const { card } = await ask(`frobnicate ${"long ".repeat(1000)}`);
  await telegram.tap(card, "Deny");
  await agent.finish("First result");
  await telegram.message(/First result/);
  expect((await telegram.ask("quiet 8h")).text).toMatch(/^🔕 Quiet until [\d-]+ \d\d:\d\d \(Asia\/Tokyo time\)/);
  // The card's file, the card, the notice and the confirmation.
  expect(telegram.messages.map(({ silent }) => silent)).toEqual([true, false, false, true]);

  await service.stop();
  await serve();
  expect((await ask("frobnicate quietly")).card.silent).toBe(true);
  expect((await telegram.ask("status")).text).toContain("🔕 Quiet until");
  expect((await box.cli(["status"])).stdout).toContain("Quiet until");
  expect(telegram.messages.slice(4).filter(({ silent }) => !silent)).toEqual([]);

  expect((await telegram.ask("quiet off")).text).toMatch(/^🔔/);
  expect((await ask("frobnicate aloud")).card.silent).toBe(false);
});
