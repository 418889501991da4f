// A wait goes by the time on its card, however long the machine sleeps.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { bashPayload, decisions, startHook } from "../support/service.ts";

/** On SIGUSR2 every clock leaps ten minutes, as a Mac's do across a sleep. */
const LEAPING_CLOCKS = `
  let slept = 0;
  for (const [owner, name, perMs] of [[Date, "now", 1], [performance, "now", 1], [process, "uptime", 0.001]]) {
    const read = owner[name].bind(owner);
    owner[name] = () => read() + slept * perMs;
  }
  process.on("SIGUSR2", () => (slept += 600_000));`;

test("a card outlasts a sleep that is shorter than its wait and breaks its connection", async () => {
  const { box, telegram, service, serve } = await gate();
  box.write(`${box.root}/clocks.cjs`, LEAPING_CLOCKS);
  const env = { NODE_OPTIONS: `--require ${box.root}/clocks.cjs` };
  const { child, answer } = startHook(box, bashPayload(box, "frob"), ["--max-wait", "3600"], { env });
  const card = await telegram.card();
  await telegram.ask("help");
  child.kill("SIGUSR2");
  await service.stop("SIGKILL");
  await serve();
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
});

test("after a sleep past the deadline, the agent, the card and the record all say that it expired", async () => {
  const { box, telegram, service, ask } = await gate();
  const { child, card, answer } = await ask("frob", {}, ["--max-wait", "4"]);
  for (const each of [child, service.child]) each.kill("SIGSTOP");
  await sleep(7500);
  for (const each of [child, service.child]) each.kill("SIGCONT");
  expect(await answer).toMatchObject({ code: 2, reason: expect.stringContaining("expired") });
  await telegram.shows(card, /expired/);
  expect(await decisions(box)).toMatchObject([{ outcome: "expired" }]);
});
