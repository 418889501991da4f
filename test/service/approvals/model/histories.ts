import fc from "fast-check";
import { expect } from "vitest";
import { createWorld, SUBJECTS } from "./world.ts";

const answer = fc.constantFrom(
  { choice: "approve" },
  { choice: "approve" },
  { choice: "session" },
  { choice: "deny" },
  { choice: "option", question: 0, option: 1 },
  { choice: "option", question: 1, option: 0 },
  { choice: "next", question: 1 },
  { choice: "text", text: "in my own words" },
);

const step = (weight: number, name: string, argument = fc.constant(undefined)) => ({
  weight,
  arbitrary: fc.record({ name: fc.constant(name), hook: fc.nat(2), argument, races: fc.boolean() }),
});

const anyStep = fc.oneof(
  step(10, "connect"),
  step(10, "answer", answer),
  step(8, "confirm"),
  step(2, "disconnect"),
  step(1, "killHook"),
  step(1, "giveUp"),
  step(1, "stop"),
  step(3, "restart"),
  step(1, "drainSpool"),
  step(2, "landLate"),
  step(4, "store", fc.constantFrom("works", "works", "loses", "lands-late")),
  step(2, "log", fc.constantFrom(false, false, true)),
  step(3, "pass", fc.constantFrom(200, 2000, 6000, 40_000)),
  step(1, "setClock", fc.constantFrom(-3_600_000, -5000, 60_000, 3_600_000)),
);

const history = fc.record({
  kinds: fc.array(fc.constantFrom(...Object.keys(SUBJECTS)), { minLength: 1, maxLength: 3 }),
  steps: fc.array(anyStep, { minLength: 5, maxLength: 50, size: "max" }),
});

/** Plays seeded histories, and returns how often each kind of request ended in each way. */
export async function checkHistories(numRuns: number, seed: number) {
  const tally: Record<string, number> = {};
  const property = fc.asyncProperty(history, async ({ kinds, steps }) => {
    const world = await createWorld(kinds);
    for (const { name, hook, argument, races } of steps) {
      await world.steps[name](world.hooks[hook % kinds.length], argument);
      await (races ? null : world.steps.settle());
    }
    expect(await world.finish()).toEqual({ pending: [] });
    for (const hook of world.hooks) {
      const recorded = world.events.get(hook.ask.id);
      checkRequest(hook, recorded);
      const key = `${hook.ask.kind} ${recorded?.outcome}`;
      tally[key] = (tally[key] ?? 0) + 1;
    }
  });
  await fc.assert(property, { seed, numRuns });
  return tally;
}

function checkRequest({ state, shown, yeses, sentConfirmation, endedOffRecord }, recorded) {
  expect(["ran", "blocked", "dead"], "every hook gets its answer").toContain(state);
  // A hook that died before the service stored its request leaves no trace.
  if (!recorded) return expect({ state, shown: [...shown] }).toEqual({ state: "dead", shown: [] });

  const isApproved = recorded.outcome === "approved";
  if (isApproved) {
    expect(yeses, "nothing is allowed without an answer that counted").toBeGreaterThan(0);
    expect(sentConfirmation, "a card says approved only when the agent heard so").toBe(true);
  }
  if (state !== "dead") expect(state, "the agent and the record agree").toBe(isApproved ? "ran" : "blocked");
  expect(recorded.waitedMs).toBeGreaterThanOrEqual(0);
  if (endedOffRecord) expect(shown.has("approved"), "the card and the record agree").toBe(isApproved);
  else expect([...shown], "it settles once, as the record says").toEqual([recorded.outcome]);
}
