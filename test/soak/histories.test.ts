import { expect, test } from "vitest";
import { checkHistories } from "../service/approvals/model/histories.ts";
import { checkStopHistories } from "../service/approvals/model/stop-histories.ts";

const SEED = Number(process.env.SEED ?? 2);

test(`in 10,000 histories of a request's life, card, agent and record agree (seed ${SEED})`, async () => {
  const tally = await checkHistories(10_000, SEED);
  expect(tally["command approved"]).toBeGreaterThan(100);
}, 600_000);

test(`in 2,000 histories of stops and replies, a session halts exactly when it is meant to (seed ${SEED})`, async () => {
  expect((await checkStopHistories(2000, SEED)).halts).toBeGreaterThan(10_000);
}, 600_000);
