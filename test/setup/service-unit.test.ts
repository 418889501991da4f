import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { locateHome } from "../../src/config/home.ts";
import { serviceManager } from "../../src/setup/service-managers.ts";
import { installServiceUnit, serviceUnitStatus, uninstallServiceUnit } from "../../src/setup/service-unit.ts";
import { sandbox } from "../support/fixtures.ts";
import { built } from "../support/sandbox.ts";

/** The only program on PATH is a stand-in that notes its arguments. */
function standIn(program, script) {
  const box = sandbox();
  const [bin, log] = [join(box.root, "bin"), join(box.root, "calls")];
  box.write(join(bin, program), `#!/bin/sh\necho "$*" >> ${log}\n${script}\n`);
  chmodSync(join(bin, program), 0o755);
  return {
    box,
    bin,
    calls: () => readFileSync(log, "utf8").trim().split("\n"),
    service: (...args) => box.cli(["service", ...args], { env: { PATH: bin } }),
    unit: join(box.userHome, ".config/systemd/user/tapgate.service"),
  };
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("a systemd unit is installed, reported and removed", async () => {
  const { box, calls, service, unit } = standIn("systemctl", "echo active");
  expect(await service("status")).toMatchObject({ code: 1, stdout: expect.stringContaining("No service unit") });

  const { stdout } = await service("install", "--home", join(box.root, 'a "b" 100% $x'));
  expect(stdout).toContain("no bot token");
  expect(readFileSync(unit, "utf8")).toContain(
    `ExecStart="${process.execPath}" "${built("cli.js")}" "serve" "--home" "${box.root}/a \\"b\\" 100%% $$x"\n`,
  );
  expect(calls()).toEqual(["--user daemon-reload", "--user enable --now tapgate.service"]);
  expect(JSON.parse((await service("status", "--json")).stdout)).toEqual({
    file: unit,
    installed: true,
    running: true,
  });

  await service("uninstall");
  expect([existsSync(unit), calls().at(-1)]).toEqual([false, "--user disable --now tapgate.service"]);
  expect((await service("uninstall")).code).toBe(0);
});

onLinux("installing again restarts the service, and a dead one is reported", async () => {
  const { calls, service } = standIn("systemctl", "echo inactive");
  await service("install");
  await service("install");
  expect(
    calls()
      .slice(2)
      .map((call) => call.split(" ")[1]),
  ).toEqual(["disable", "daemon-reload", "enable"]);
  expect(await service("status")).toMatchObject({ code: 1, stdout: expect.stringContaining("not running") });
});

onLinux.each([
  ["systemctl", "Failed to connect to bus"],
  ["something-else", "ENOENT"],
])("without a working systemd, install says why and leaves nothing (%s)", async (program, cause) => {
  const { service, unit } = standIn(program, "echo Failed to connect to bus >&2; exit 1");
  expect(await service("install")).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(existsSync(unit)).toBe(false);
});

test("a launchd agent is installed, reported and removed", () => {
  const { box, bin, calls } = standIn("launchctl", "echo 'state = running'");
  vi.stubEnv("HOME", box.userHome).stubEnv("PATH", bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const launchd = serviceManager("darwin");
  const domain = `gui/${process.getuid()}`;

  const { file } = installServiceUnit(locateHome(join(box.root, "R&D <1>")), launchd);
  expect(file).toBe(join(box.userHome, "Library/LaunchAgents/local.tapgate.plist"));
  expect(readFileSync(file, "utf8")).toContain(`<string>${box.root}/R&#38;D &#60;1&#62;</string>`);
  expect(serviceUnitStatus(launchd).running).toBe(true);
  expect(uninstallServiceUnit(launchd)).toBe(true);
  expect(calls()).toEqual([
    `bootstrap ${domain} ${file}`,
    `print ${domain}/local.tapgate`,
    `bootout ${domain}/local.tapgate`,
  ]);
});
