import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { VERSION } from "../../../src/base/version.ts";
import { isOlder } from "../../../src/wire/versions.ts";
import { releasedHook } from "../../release/release.ts";
import { sandbox } from "../../support/fixtures.ts";
import { gate } from "../../support/gate.ts";
import { joinMachine } from "../../support/machines.ts";
import { bashPayload } from "../../support/service.ts";

const statusOf = async (box) => JSON.parse((await box.cli(["status", "--json"])).stdout);

test("versions are ordered by their numbers", () => {
  expect([isOlder("0.9.0", "0.10.0"), isOlder("1.0.0", "0.10.0"), isOlder("0.2.0", "0.2.0")]).toEqual([
    true,
    false,
    false,
  ]);
});

test("a joined machine's older hook is named everywhere, as no fault, until a current one writes", async () => {
  const { box, telegram, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  releasedHook(server.box)(bashPayload(server.box, "npm install left"));
  await telegram.card("npm install left");

  const warning = `The hook on server is version 0.1.0, older than the service's ${VERSION}.`;
  expect(await statusOf(box)).toMatchObject({
    ok: true,
    version: VERSION,
    warnings: [expect.stringContaining(warning)],
  });
  expect((await box.cli(["status"])).stdout).toContain(warning);
  expect((await box.cli(["doctor"])).stdout).toContain(`warn  The service needs a look.\n      ${warning}`);
  expect((await telegram.ask("status")).text).toContain(warning);

  server.run("npm install right");
  await telegram.card("npm install right");
  expect([(await statusOf(box)).warnings, (await statusOf(server.box)).warnings]).toEqual([[], []]);
});

test("this machine's older hook is named until install replaces it", async () => {
  const { box, telegram } = await gate();
  box.write(box.home.hook, "// an earlier release");
  expect((await statusOf(box)).warnings).toEqual([expect.stringContaining("installed hook is outdated")]);
  const { answer } = releasedHook(box)(bashPayload(box, "npm install express"));
  await telegram.tap(await telegram.card(), "Deny");
  await answer;
  expect((await statusOf(box)).warnings[0]).toMatch(/version 0\.1\.0.*tapgate install/);
  await box.cli(["install"]);
  expect((await statusOf(box)).warnings).toEqual([]);
});

test.each([
  [undefined, `The service is version 0.1.0, older than ${VERSION}.`],
  ["99.0.0", `tapgate on this machine is version ${VERSION}, older than the service's 99.0.0.`],
])("beside a service that gives the version %s, status and doctor say which is behind", async (version, warning) => {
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
