// What a real client does when its session is continued after a stop, and when the machine has slept.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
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

test.runIf("claude" in programs)("a stop holds for a fork of its session, and a fork of that", async () => {
  const { box, telegram, start, shell, touch, made, permissiveArgs, hooksEnded } = await agentWithPhone("claude", {
    allow: ["touch marker", "touch other"],
  });
  const first = start([shell("touch first")]);
  const card = await telegram.card();
  await telegram.ask("stop", { replyTo: card });
  await first.finished;
  await hooksEnded();
  const [{ session }] = await decisions(box);

  const fork = (...from: string[]) => start([touch], [...permissiveArgs, ...from, "--fork-session"]).finished;
  await fork("--continue");
  await fork("--continue");
  await start([shell("touch other")]).finished;
  await fork("--resume", session);
  expect([made(), made("other")]).toEqual([false, true]);
  expect((await decisions(box)).filter(({ rule }) => rule === "stopped")).toHaveLength(3);
  await telegram.ask("resume", { replyTo: card });
  await fork("--continue");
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
