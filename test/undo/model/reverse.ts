import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { UNHURRIED } from "../../../src/undo/limits.ts";
import { undo } from "../../../src/undo/restore.ts";
import { noteCallEnd, saveCall } from "../../../src/undo/save.ts";
import type { Targets } from "../../../src/undo/targets.ts";
import { createSandbox, type Sandbox } from "../../support/sandbox.ts";
import { type Mistake, randomMistake, randomProject, seeded } from "./mistakes.ts";
import { observe, sh, tryCommand } from "./project.ts";

/** Says what a command will touch. It is asked just before the command runs. */
export type TargetsOf = (mistake: Mistake, box: Sandbox) => Targets;

/** Runs random commands in a random project and undoes them in reverse. Gives the kinds that changed something. */
export function checkSeed(seed: number, targetsOf: TargetsOf = ({ targets }) => targets): string[] {
  const box = createSandbox();
  const random = seeded(seed);
  try {
    const { script, isRepository } = randomProject(random);
    sh(box, script);
    const states = [observe(box)];
    const done = Array.from({ length: 2 + random.below(3) }, (_, at) => {
      const mistake = randomMistake(random, box.project, isRepository);
      const origin = { session: "s", project: box.project, call: `c${at}` };
      const saved = saveCall(box.home, origin, targetsOf(mistake, box), UNHURRIED);
      expect(saved, `seed ${seed}: ${mistake.command}`).toMatchObject({ saved: true });
      tryCommand(box, mistake.command);
      expect(noteCallEnd(box.home, "s", origin.call, UNHURRIED)).toBe(saved.id);
      states.push(observe(box));
      return { ...mistake, id: saved.id };
    });

    const story = `seed ${seed}: ${done.map(({ command }) => command).join(" ▸ ")}`;
    const kinds = [];
    for (const [at, { id, kind }] of [...done.entries()].reverse()) {
      let { undoId } = undo(box.home, id);
      expect(observe(box), `${story}; undoing ${kind}`).toEqual(states[at]);
      if (undoId) kinds.push(kind);
      if (undoId && random.below(8) === 0) {
        ({ undoId } = undo(box.home, undoId));
        expect(observe(box), `${story}; redoing ${kind}`).toEqual(states[at + 1]);
        undo(box.home, undoId);
      }
    }
    return kinds;
  } finally {
    box.dispose();
  }
}

/** Half of the soak suite's 1,000 projects. Each half is a file, so that two cores can share the work. */
export function soak(half: 0 | 1) {
  const first = Number(process.env.SEED ?? 0) * 1000 + half * 500;
  test(`in projects ${first} to ${first + 499}, undoing in reverse gives back the same bytes, index and refs`, async () => {
    const kinds = new Set();
    for (let seed = first; seed < first + 500; seed++) {
      for (const kind of checkSeed(seed)) kinds.add(kind);
      await setImmediate();
    }
    expect(kinds.size).toBeGreaterThan(28);
  }, 900_000);
}
