import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, vi } from "vitest";
import { createStopsWorld, JOINED, SESSIONS } from "./stops-world.ts";

const STOPS = ["stop", "Stop!!", "stop now"];
const words = fc.constantFrom(...STOPS, "resume", "resume", "go on", "stop doing that");

const step = (weight: number, name: string, fields = {}) => ({
  weight,
  arbitrary: fc.record({ name: fc.constant(name), ...fields }),
});

const session = fc.nat(SESSIONS.length - 1);
const anyStep = fc.oneof(
  step(4, "post", { session, kind: fc.constantFrom("notice", "notice", "command", "question", "other") }),
  step(8, "reply", { to: fc.nat(), words, races: fc.boolean() }),
  step(2, "say", { words: fc.constantFrom("stop", "stop", "resume"), races: fc.boolean() }),
  step(2, "continueSession", { session }),
  step(1, "restart"),
  step(1, "link", { isCut: fc.boolean() }),
  step(1, "store", { mode: fc.constantFrom("works", "works", "loses") }),
);

/** Plays seeded histories, and returns how often a session was due to halt, and to run. */
export async function checkStopHistories(numRuns: number, seed: number) {
  const folder = mkdtempSync(join(tmpdir(), "tg-"));
  const tally = { halts: 0, runs: 0 };
  const history = fc.array(anyStep, { minLength: 5, maxLength: 30, size: "max" });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  try {
    await fc.assert(
      fc.asyncProperty(history, async (steps) => play(await createStopsWorld(folder), steps, tally)),
      { seed, numRuns },
    );
  } finally {
    vi.useRealTimers();
    rmSync(folder, { recursive: true, force: true });
  }
  return tally;
}

async function play(world, steps, tally) {
  /** Whether the owner means each session to halt. Undefined where either would be right. */
  let meant: (boolean | undefined)[] = SESSIONS.map(() => false);
  let allStopped: boolean | undefined = false;
  let storeHasFailed = false;
  let mayHaveForgotten = false;
  /** A message that is on its way lifts a stop if it arrives, and puts it back if not. */
  const beingTold = new Set<number>();
  const posts = [];
  let heard = 0;

  const lift = (index: number) => (beingTold.has(index) ? undefined : false);

  async function settle() {
    await world.settle();
    beingTold.clear();
    for (const [index, ref] of SESSIONS.entries()) {
      if (meant[index] === undefined || (ref.machine === JOINED && world.link.isCut)) continue;
      expect(await world.isHalted(ref), `${ref.session} halts exactly when it is meant to`).toBe(meant[index]);
      tally[meant[index] ? "halts" : "runs"]++;
    }
    for (const { text } of world.sent.slice(heard)) {
      if (world.link.isCut && text.includes("Every session")) expect(text).toContain(`Not confirmed on ${JOINED}`);
    }
    heard = world.sent.length;
  }

  const actions = {
    async post({ session, kind }) {
      const message = await world.post(kind, SESSIONS[session]);
      if (message) posts.push({ message, kind, index: session });
    },
    async say({ words }) {
      await world.say(words);
      allStopped = words === "stop";
      meant = meant.map((_, index) => allStopped || lift(index));
    },
    async reply({ to, words }) {
      const { message, kind, index } = posts[to % posts.length];
      await world.say(words, message);
      if (kind === "other") return;
      const lifts = words === "resume" || (words === "go on" && kind === "notice");
      if (words === "go on" && kind === "notice" && meant[index] !== false) beingTold.add(index);
      if (STOPS.includes(words)) meant[index] = mayHaveForgotten ? meant[index] || undefined : true;
      // To a question that is still open, "resume" is an answer.
      else if (lifts && meant[index] !== false)
        meant[index] = mayHaveForgotten || kind === "question" ? undefined : lift(index);
    },
    async continueSession({ session }) {
      await world.continueSession(SESSIONS[session]);
      if (allStopped !== false) meant[session] ||= allStopped;
    },
    async restart() {
      await world.restart();
      if (!storeHasFailed) return;
      // Only the service's own machine keeps a stop that was never stored.
      meant = meant.map((halts, index) => (halts && SESSIONS[index].machine !== JOINED) || undefined);
      allStopped ||= undefined;
      mayHaveForgotten = true;
    },
    link: ({ isCut }) => Object.assign(world.link, { isCut }),
    store({ mode }) {
      world.faults.store = mode;
      storeHasFailed ||= mode !== "works";
    },
  };

  for (const session of SESSIONS.keys()) await actions.post({ session, kind: "notice" });
  for (const step of steps) {
    // Only the owner's messages race each other.
    if (!("races" in step)) await settle();
    await actions[step.name](step);
    if (!step.races) await settle();
  }
  await settle();
}
