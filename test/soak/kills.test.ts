import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { buttonsOf } from "../support/telegram/server.ts";

const KILLS = 100;
const SEED = Number(process.env.SEED ?? 1);
const OUTCOMES = { Approve: "approved", Deny: "denied", silence: "expired" };

const round = fc.record({
  owner: fc.constantFrom("Approve", "Deny", "silence"),
  /** The kill follows the hook's start, its card or its tap, so that every step of a request is hit. */
  killAfter: fc.constantFrom("start", "card", "tap"),
  delayMs: fc.noBias(fc.integer({ min: 0, max: 30 })),
});

test(`${KILLS} random kills lose no request, settle none twice and allow none without a tap (seed ${SEED})`, async () => {
  const { box, telegram, serve, run, ...first } = await gate({ config: { asksPerMinute: 1000 } });
  let { service } = first;
  const rounds = fc
    .sample(round, { seed: SEED, numRuns: KILLS })
    .map((each, index) => ({ ...each, command: `frob ${index}` }));
  const cardsFor = ({ command }) => telegram.messages.filter(({ text }) => text.startsWith(`${command}\n`));

  const tapped = new Set();
  const owner = setInterval(() => {
    for (const each of rounds.filter(({ owner }) => owner !== "silence")) {
      for (const card of cardsFor(each).filter(
        (card) => !tapped.has(card) && buttonsOf(card)[0]?.includes("Approve"),
      )) {
        tapped.add(card);
        telegram.press(card, each.owner);
      }
    }
  }, 20);
  onTestFinished(() => clearInterval(owner));

  const answers = [];
  for (const each of rounds) {
    // In one session, a silence would have the next rounds blocked at once.
    const { answer, child } = run(each.command, { session_id: each.command }, [
      "--max-wait",
      each.owner === "silence" ? "8" : "600",
    ]);
    answers.push(answer);
    const reached = {
      start: async () => (await service.status()).pending > 0,
      card: () => cardsFor(each).length > 0,
      tap: () => cardsFor(each).some((card) => each.owner === "silence" || tapped.has(card)),
    };
    await until(each.killAfter, async () => child.exitCode !== null || (await reached[each.killAfter]()), 120_000);
    await sleep(each.delayMs);
    await service.stop("SIGKILL");
    service = await serve();
  }

  const heard = await Promise.all(answers);
  await until(
    "the service to finish",
    async () => {
      const { pending, telegram } = await service.status();
      return pending + telegram.queued === 0;
    },
    180_000,
  );
  const recorded = await decisions(box);
  expect(recorded).toHaveLength(KILLS);

  for (const [index, each] of rounds.entries()) {
    const { outcome } = recorded.find(({ command }) => command === each.command);
    const cards = cardsFor(each);
    // A hook that finds no service within its first moments gives up, and then there is no card.
    const gaveUp = each.killAfter === "start" && cards.length === 0 && outcome === "unreachable";
    const expected = gaveUp ? outcome : OUTCOMES[each.owner];
    expect({ ...each, outcome, code: heard[index].code }).toEqual({
      ...each,
      outcome: expected,
      code: expected === "approved" ? 0 : 2,
    });
    // A card whose id died with the service is found only by a tap on it.
    const known = each.owner === "silence" ? cards.slice(-1) : cards;
    for (const card of known) expect(card.text).toMatch(new RegExp(outcome, "i"));
  }
  const count = (outcome: string) => recorded.filter((each) => each.outcome === outcome).length;
  console.log(Object.fromEntries([...Object.values(OUTCOMES), "unreachable"].map((each) => [each, count(each)])));
}, 1_200_000);
