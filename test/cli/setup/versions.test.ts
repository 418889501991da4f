import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { VERSION } from "../../../src/base/version.ts";
import { sandbox } from "../../support/fixtures.ts";
import { gate } from "../../support/gate.ts";
import { joinMachine } from "../../support/machines.ts";
import { releasedHook } from "../../support/release.ts";
import { until } from "../../support/sandbox.ts";
import { bashPayload, decisions } from "../../support/service.ts";

const statusOf = async (box) => JSON.parse((await box.cli(["status", "--json"])).stdout);

test("a joined machine's older hook blocks, keeps its records, and is named until a current one writes", async () => {
  const { box, telegram, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  const warning = "The hook on server is older than the service";
  for (const command of ["npm install left", "npm publish"]) {
    const { answer } = releasedHook(server.box)(bashPayload(server.box, command));
    expect(await answer).toMatchObject({ decision: "deny", reason: expect.stringContaining("tapgate install") });
  }

  await telegram.message(/older than the service.*tapgate install/);
  expect(await statusOf(box)).toMatchObject({ ok: true, pending: 0, warnings: [expect.stringContaining(warning)] });
  expect((await box.cli(["doctor"])).stdout).toContain(`warn  The service needs a look.\n      ${warning}`);
  expect(telegram.messages).toHaveLength(1);
  expect((await telegram.ask("status")).text).toContain(warning);

  await server.box.cli(["install"]);
  server.run("npm install right");
  await telegram.card("npm install right");
  expect([(await statusOf(box)).warnings, (await statusOf(server.box)).warnings]).toEqual([[], []]);
  await until("the older hook's records", async () => (await decisions(box)).length === 2);
});

test("this machine's older hook is named until install replaces it", async () => {
  const { box } = await gate();
  box.write(box.home.hook, "// an earlier release");
  expect((await statusOf(box)).warnings).toEqual([expect.stringContaining("installed hook is outdated")]);
  expect((await releasedHook(box)(bashPayload(box, "npm install express")).answer).decision).toBe("deny");
  expect((await statusOf(box)).warnings[0]).toMatch(/older than the service.*tapgate install/);
  await box.cli(["install"]);
  expect((await statusOf(box)).warnings).toEqual([]);
});

test.each([
  [undefined, `The service's version is unknown, and this tapgate's is ${VERSION}.`],
  ["99.0.0", `The service's version is 99.0.0, and this tapgate's is ${VERSION}.`],
])("beside a service that gives the version %s, status and doctor name both", async (version, warning) => {
  const box = sandbox();
  box.configure({});
  const status = {
    ok: true,
    startedAt: 1,
    pending: 0,
    paused: false,
    problems: [],
    telegram: { state: "ok", queued: 0 },
  };
  const service = createServer((_, response) => response.end(JSON.stringify({ ...status, version })));
  await once(service.listen(box.home.socket), "listening");
  onTestFinished(() => void service.close());
  for (const command of ["status", "doctor"]) expect((await box.cli([command])).stdout).toContain(warning);
});
