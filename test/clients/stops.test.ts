// What a real client does when its session is continued after a stop, and when the machine has slept.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

/** Each long timer fires as it would on a Mac that slept for a week, two seconds after it was set. */
const WEEK_OF_SLEEP = `
  const set = setTimeout;
  globalThis.setTimeout = Object.assign((run, ms, ...rest) => {
    return set(run, ms > 3600_000 && ms < 2 ** 31 ? Math.max(2000, ms - 7 * 86_400_000) : ms, ...rest);
  }, set);`;

test.runIf("claude" in programs)("a stop holds for `claude -p --continue`, until it is lifted", async () => {
  const { telegram, start, shell, touch, made, permissiveArgs, hooksEnded } = await agentWithPhone("claude", {
    allow: ["touch marker"],
  });
  const first = start([shell("touch first")]);
  const card = await telegram.card();
  await telegram.ask("stop", { replyTo: card });
  await first.finished;
  await hooksEnded();
  await until("its end to be heard", async () => /gone/.test((await telegram.ask("sessions")).text));

  const again = () => start([touch], [...permissiveArgs, "--continue"]).finished;
  await again();
  expect(made()).toBe(false);
  await telegram.ask("resume", { replyTo: card });
  await again();
  expect(made()).toBe(true);
});

test.runIf("gemini" in programs)("Gemini runs nothing unapproved after a long sleep", async () => {
  const { box, telegram, start, touch, made, permissiveArgs } = await agentWithPhone("gemini");
  const timers = join(box.root, "timers.cjs");
  box.write(timers, WEEK_OF_SLEEP);
  const { finished } = start([touch], permissiveArgs, { NODE_OPTIONS: `--require ${timers}` });
  const card = await telegram.card();
  await sleep(4000);
  expect(made()).toBe(false);
  await telegram.tap(card, "Approve");
  await finished;
  expect(made()).toBe(true);
});
