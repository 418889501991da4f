import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { claude } from "../../../src/agents/claude/claude.ts";
import { defaultConfig } from "../../../src/base/config/config.ts";
import { keepCheckpoints } from "../../../src/hook/checkpoints.ts";
import { judge, savingFor } from "../../../src/hook/gate/judge.ts";
import { projectMask } from "../../../src/policy/facts/project-mask.ts";
import { LIMITS, UNHURRIED } from "../../../src/undo/limits.ts";
import { undo } from "../../../src/undo/restore.ts";
import { createSandbox, type Sandbox } from "../../support/sandbox.ts";
import { randomMistake, randomProject, seeded } from "./mistakes.ts";
import { observe, sh, tryCommand } from "./project.ts";

// A busy machine must not run a checkpoint out of time.
LIMITS.checkpointMs = UNHURRIED.checkpointMs;

/** Takes a command through the gate's own judging and saving, runs it as if approved, and gives its checkpoint. */
export async function runSaved(box: Sandbox, command: string, callId: string) {
  const place = { agent: "claude", session: "s", cwd: box.project, startDir: box.project };
  const call = { ...place, callId, tool: claude.readTool("Bash", { command }) };
  const surroundings = { home: box.home, agent: claude, mask: projectMask(place, {}) };
  const before = { ...call, type: "before-tool", canPrompt: false } as const;
  const saving = await savingFor(before, await judge(before, defaultConfig(), box.home), surroundings as never);
  expect(saving?.save() ?? true, `${command}: ${saving?.problem?.detail}`).toBe(true);
  tryCommand(box, command);
  keepCheckpoints({ ...call, type: "after-tool" }, surroundings as never);
  return saving?.id;
}

/** Runs random commands in a random project and undoes them in reverse. Gives the kinds that changed something. */
export async function checkSeed(seed: number) {
  const box = createSandbox();
  const random = seeded(seed);
  try {
    const { script, isRepository } = randomProject(random);
    sh(box, script);
    const states = [observe(box)];
    const done = [];
    for (let left = 2 + random.below(3); left > 0; left--) {
      const mistake = randomMistake(random, isRepository);
      done.push({ ...mistake, id: await runSaved(box, mistake.command, `c${left}`) });
      states.push(observe(box));
    }

    const story = `seed ${seed}: ${done.map(({ command }) => command).join(" ▸ ")}`;
    const kinds = [];
    for (const [at, { id, kind }] of [...done.entries()].reverse()) {
      let undoId = id && undo(box.home, id).undoId;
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
      for (const kind of await checkSeed(seed)) kinds.add(kind);
      await setImmediate();
    }
    expect(kinds.size).toBeGreaterThan(33);
  }, 900_000);
}
