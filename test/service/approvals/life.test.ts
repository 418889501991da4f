import { expect, test } from "vitest";
import { checkHistories } from "./model/histories.ts";
import { checkStopHistories } from "./model/stop-histories.ts";

test("through kills, late and lost writes, clock jumps and races, card, agent and record agree", async () => {
  const tally = await checkHistories(500, 1);
  for (const kind of ["command", "edit", "tool", "question", "plan"]) {
    for (const outcome of ["approved", "denied", "expired", "cancelled"])
      expect(tally).toHaveProperty([`${kind} ${outcome}`]);
  }
});

test("through replies, restarts, a cut link and a full disk, a session halts exactly when it is meant to", async () => {
  const { halts, runs } = await checkStopHistories(150, 1);
  expect(Math.min(halts, runs)).toBeGreaterThan(1000);
});
