// Sessions on a joined machine.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { runningCourier } from "../../src/wire/courier/pid-file.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { freePort } from "../support/ports.ts";
import { type Sandbox, until } from "../support/sandbox.ts";
import { startSession, statesBecome } from "../support/sessions.ts";

async function joined() {
  const whole = await gate({ config: { deskGraceSeconds: 0.2 }, env: { TAPGATE_PORT: String(await freePort()) } });
  const { box: there } = await joinMachine(whole.box, whole.service.origin, "server");
  return { ...whole, there };
}

function couriersIn({ home }: Sandbox): number {
  return spawnSync("pgrep", ["-f", `courier.cjs ${home.dir}`], { encoding: "utf8" }).stdout.split("\n").length - 1;
}

test("a notice, a reply and a stop cross machines, also after the service restarts", async () => {
  const { telegram, service, serve, there } = await joined();
  const agent = await startSession(there);
  await agent.type("Add a dark theme");
  await agent.finish("Shall I push it?");
  const notice = await telegram.message(/Finished.*Shall I push it.*server/s);
  await telegram.caughtUp();
  await service.stop();
  await serve();

  expect((await telegram.ask("push it", { replyTo: notice })).text).toMatch(/^Delivered/);
  await telegram.ask("stop");
  await until("the stop to arrive", () => existsSync(there.home.stops), 10_000);
  expect(await agent.bash("pwd")).toBe("deny");
  await telegram.ask("go on", { replyTo: notice });
  expect(await agent.bash("pwd")).toBe("allow");
  expect(agent.heard()).toEqual([expect.stringMatching(/push it$/), expect.stringMatching(/go on$/)]);
});

test("one courier serves all sessions, is replaced if killed, and leaves with the last agent", async () => {
  const { telegram, service, there } = await joined();
  const agents = await Promise.all(["a", "b", "c"].map((session) => startSession(there, { session })));
  await statesBecome(service, "idle", "idle", "idle");
  await until("one courier to be left", () => couriersIn(there) === 1);

  process.kill(runningCourier(there.home), "SIGKILL");
  await until("it to be gone", () => !runningCourier(there.home));
  expect(await agents[0].bash("pwd")).toBe("allow");
  expect(couriersIn(there)).toBe(1);

  await agents[0].type("Add a dark theme");
  for (const agent of agents) await agent.kill();
  const notice = await telegram.message(/Gone.*Add a dark theme/);
  expect((await telegram.ask("go on", { replyTo: notice })).text).toMatch(/Not delivered.*ended/);
  await statesBecome(service, "gone", "gone", "gone");
  await until("the courier to leave", () => couriersIn(there) === 0);
});

test("a headless failure is reported after its agent has exited", async () => {
  const { telegram, there } = await joined();
  const agent = await startSession(there, { headless: true });
  await agent.type("The nightly run");
  await agent.send("StopFailure", { last_assistant_message: "Credit balance too low" });
  await agent.kill();
  await telegram.message(/Failed.*The nightly run.*Credit balance/s);
});

test("a machine's own relay setting holds, whatever the service's says", async () => {
  const { telegram, service, there } = await joined();
  there.configure({ relay: [] });
  const agent = await startSession(there);
  await agent.type("A private task");
  await agent.send("StopFailure", { last_assistant_message: "A private failure" });
  await statesBecome(service, "failed");
  const list = await telegram.ask("sessions");
  expect((await telegram.ask("go on", { replyTo: list })).text).toMatch(/Not delivered.*relay/);
  expect(telegram.messages.filter(({ text }) => /private|Failed/.test(text))).toEqual([]);
});

test("a joined machine's timings and plugin faults reach the service", async () => {
  const { box, telegram, there } = await joined();
  const agent = await startSession(there);
  await agent.bash("pwd");
  const stats = async (machine) => JSON.parse((await machine.cli(["hooks", "stats", "--json"])).stdout);
  expect(await stats(there)).toContainEqual(expect.objectContaining({ name: "policy", executions: 1 }));
  expect(await stats(box)).toEqual([]);

  there.configure({ plugins: ["./missing.mjs"] });
  expect(await agent.bash("pwd")).toBe("deny");
  await telegram.message(/on server is blocked.*missing\.mjs/s);
});
