import { expect, onTestFinished, test } from "vitest";
import * as z from "zod/mini";
import { openStore } from "../../src/store/collection.ts";
import { grant } from "../store/record/samples.ts";
import { testStore } from "../store/store-contract.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { freePort } from "../support/ports.ts";
import { until } from "../support/sandbox.ts";
import { decisions, startService } from "../support/service.ts";

async function startRedis() {
  const [box, port] = [sandbox(), await freePort()];
  async function start() {
    const flags = ["--port", port, "--bind", "127.0.0.1", "--appendonly", "yes", "--appendfsync", "always"];
    const redis = box.start("redis-server", flags, { env: { PATH: process.env.PATH } });
    await Promise.race([redis.finished, until("Redis", () => redis.output.stdout.includes("Ready to accept"))]);
    return redis;
  }
  return { url: `redis://127.0.0.1:${port}`, start, running: await start() };
}

testStore(async () => (await startRedis()).url);

test("a replacement service with an empty disk picks up the waiting request, the grants and the machines", async () => {
  const env = { TAPGATE_STORE: (await startRedis()).url, TAPGATE_PORT: await freePort() };
  const { box, telegram, service } = await gate({ env });
  const laptop = await joinMachine(box, service.origin, "laptop", env);
  laptop.run("docker compose up -d");
  await telegram.tap(await telegram.card(), "Always");
  const { answer } = laptop.run("npm install express");
  const card = await telegram.card();
  await service.stop("SIGKILL");

  const replacement = sandbox();
  await startService(replacement, { ...telegram.env, ...env });
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  await telegram.shows(card, /Approved/);
  expect((await laptop.run("docker compose up -d").answer).decision).toBe("allow");
  expect((await decisions(replacement)).map(({ outcome }) => outcome).slice(-2)).toEqual(["approved", "allowed"]);
});

test("while Redis is away no approval counts, and the service recovers with it", async () => {
  const redis = await startRedis();
  const { telegram, service, ask } = await gate({ env: { TAPGATE_STORE: redis.url } });
  const { card, answer } = await ask("npm install express");
  redis.running.child.kill("SIGKILL");
  await redis.running.finished;
  expect(await telegram.tap(card, "Approve")).toMatch(/does not count/);
  expect((await service.status()).ok).toBe(false);

  await redis.start();
  const asSent = structuredClone(card);
  await until("an approval to count", async () => (await telegram.tap(asSent, "Approve")) === "Approved.");
  expect((await answer).decision).toBe("allow");
});

test("a Redis that falls silent hangs neither the bot nor a hook", async () => {
  const redis = await startRedis();
  const { telegram, ask, run } = await gate({ env: { TAPGATE_STORE: redis.url } });
  const { card, answer } = await ask("npm install express");
  await telegram.ask("help");
  redis.running.child.kill("SIGSTOP");
  expect(await telegram.tap(card, "Approve")).toMatch(/does not count.*Redis/);
  expect((await run("frob").answer).reason).toMatch(/unreachable.*Redis/);

  redis.running.child.kill("SIGCONT");
  await telegram.tap(card, "Deny");
  expect((await answer).decision).toBe("deny");
});

test("an approval that was said not to count does not, though its write lands late and the service restarts", async () => {
  const redis = await startRedis();
  const { telegram, service, serve, ask } = await gate({ env: { TAPGATE_STORE: redis.url } });
  const { card, answer } = await ask("npm install express");
  await telegram.ask("help");
  redis.running.child.kill("SIGSTOP");
  expect(await telegram.tap(card, "Always")).toMatch(/does not count/);
  redis.running.child.kill("SIGCONT");
  // Telegram repeats the tap until a later poll confirms it, and the next service would take it as a new answer.
  await telegram.ask("help");
  await service.stop("SIGKILL");
  await serve();
  expect((await telegram.ask("rules")).text).toMatch(/No grants/);
  expect(await telegram.tap(card, "Deny")).toBe("Denied.");
  expect((await answer).decision).toBe("deny");
});

test("grants and switches of format 1 are migrated there too", async () => {
  const [box, { url }] = [sandbox(), await startRedis()];
  const store = openStore(box.home, url);
  onTestFinished(() => store.close());
  const [grants, switches] = await Promise.all(["grants", "switches"].map((name) => store.collection(name, z.any())));
  await grants.set("a", grant({ id: "a", risk: undefined, highRisk: true }));
  await switches.set("desk:laptop", true);
  await startService(box, { TAPGATE_STORE: url });
  expect([(await grants.get("a")).risk, await switches.get("desk:laptop")]).toEqual(["high", "desk"]);
});

test("a Redis that is not there is named, without its password", async () => {
  const env = { TAPGATE_STORE: `redis://:hunter2@127.0.0.1:${await freePort()}` };
  const { code, stderr } = await sandbox().cli(["serve"], { env });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/Cannot reach Redis at 127\.0\.0\.1/) });
  expect(stderr).not.toContain("hunter2");
});
