import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inspectProcess } from "../../src/base/processes.ts";
import { runningCourier } from "../../src/wire/courier/pid-file.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { fixture, releasedHook, surroundingsOf, upgrade } from "../support/release.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";

const release = "0.2.0";
const EXPORTED = [
  "allowed: git status",
  "blocked: terraform destroy",
  "approved: docker compose up -d",
  "approved: npm install express",
  "denied: npm publish",
];

const record = async (box) => (await decisions(box)).map(({ outcome, command }) => `${outcome}: ${command}`);

test("its home opens whole: record, spool, outbox, timings, request, grants, stop, switches and machine", async () => {
  const { box, telegram, cards, service, json, run } = await upgrade({ release });
  expect(await record(box)).toEqual([...EXPORTED, "allowed: ls"]);
  await telegram.message(/Failed.*The nightly run.*Credit balance too low/s);
  expect(await json("hooks", "stats")).toContainEqual(expect.objectContaining({ name: "blocks", executions: 6 }));
  expect(readdirSync(box.home.dir).filter((name) => /outbox|calls|hook-runs/.test(name))).toEqual([]);

  expect(await service.status()).toMatchObject({ ok: true, paused: true, pending: 1 });
  expect(await telegram.tap(cards.pending, "Deny")).toBe("Denied.");
  expect((await run("docker compose up -d", { session_id: "another" }).answer).decision).toBe("allow");
  expect((await run("npm install express").answer).decision).toBe("allow");
  expect((await run("ls", { session_id: "halted" }).answer).reason).toContain("stopped this session");
  expect((await telegram.ask("status")).text).toMatch(/desk/i);
  const headers = { authorization: `Bearer ${surroundingsOf(release).serverToken}` };
  expect((await fetch(`${service.origin}/v1/status`, { headers })).status).toBe(200);
});

test("its export is restored with its policy and standing grant", async () => {
  const box = sandbox();
  const restored = await box.cli(["restore", fixture("export.tar.gz", release), "--with-policy", "--json"]);
  expect(JSON.parse(restored.stdout)).toMatchObject({ policy: { grants: 1 } });
  expect(await record(box)).toEqual(EXPORTED);
});

test("its courier is refused and drops nothing, and install puts today's in its place", async () => {
  const { box, telegram, service } = await gate();
  const { box: there } = await joinMachine(box, service.origin, "server");
  await releasedHook(there)({ hook_event_name: "SessionStart", session_id: "old", cwd: there.project }).answer;
  await telegram.message(/hook on server is older/);
  const old = runningCourier(there.home);

  await there.cli(["install"]);
  await until("the session", async () => (await service.status()).sessions.length === 1);
  await until("the old courier to leave", async () => !(await inspectProcess(old)));
  await until("the warning to go", async () => (await service.status()).warnings.length === 0);
  expect((await service.status()).sessions).toMatchObject([{ machine: "server", session: "old" }]);
});
