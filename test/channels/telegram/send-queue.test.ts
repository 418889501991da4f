import { expect, test } from "vitest";
import { SendQueue } from "../../../src/channels/telegram/send-queue.ts";

test("a card goes ahead of the notices that wait, and an answer to the owner ahead of both", async () => {
  const queue = new SendQueue({ inGroup: () => false, patienceMs: 1000, limit: { until: performance.now() + 50 } });
  const sent = [];
  const add = (name, options) => queue.add(async () => sent.push(name), options);
  await Promise.all([add("notice", { yields: true }), add("card"), add("answer", { urgent: true })]);
  expect(sent).toEqual(["answer", "card", "notice"]);
});
