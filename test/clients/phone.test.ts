import { describe, expect, test } from "vitest";
import { agentWithPhone } from "./agent.ts";
import { clients, programs } from "./clients.ts";

describe.each(Object.keys(programs))("%s", (name) => {
  test("a command waits for its card, and runs once that is approved", async () => {
    const { telegram, run, touch, made, expectOutcomes } = await agentWithPhone(name);
    const session = run([touch]);
    const card = await telegram.card("touch marker");
    expect(made()).toBe(false);
    await telegram.tap(card, "Approve");
    await session;
    await expectOutcomes("approved");
    expect(made()).toBe(true);
  });

  test.runIf(clients[name].cautiousArgs)("an approval stands in for the agent's own permission", async () => {
    const { telegram, run, touch, made, cautiousArgs } = await agentWithPhone(name);
    const session = run([touch], cautiousArgs);
    await telegram.tap(await telegram.card(), "Approve");
    await session;
    expect(made()).toBe(true);
  });

  test("a denial stops it, and the model hears the owner's reason", async () => {
    const { telegram, run, touch, made, expectOutcomes } = await agentWithPhone(name);
    const session = run([touch]);
    telegram.say("no, use a pencil", { replyTo: await telegram.card() });
    expect(await session).toContain("use a pencil");
    await expectOutcomes("denied");
    expect(made()).toBe(false);
  });

  test("silence stops it", async () => {
    const { run, touch, made, expectOutcomes } = await agentWithPhone(name, { timeoutSeconds: 2 });
    expect(await run([touch])).toContain("the request expired");
    await expectOutcomes("expired");
    expect(made()).toBe(false);
  });
});

describe.runIf("claude" in programs)("claude", () => {
  test.each(["SIGTERM", "SIGKILL"] as const)("the card closes when it is ended by %s", async (signal) => {
    const { telegram, start, touch, made, expectOutcomes } = await agentWithPhone("claude");
    const { child } = start([touch]);
    const card = await telegram.card();
    child.kill(signal);
    await telegram.shows(card, /cancelled/i);
    await expectOutcomes("cancelled");
    expect(made()).toBe(false);
  });
});
