import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { locateHome } from "../../../src/base/config/home.ts";
import { lastingNodePath } from "../../../src/cli/setup/node-path.ts";
import { serviceManager } from "../../../src/cli/setup/service-managers.ts";
import { installServiceUnit, serviceUnitStatus, uninstallServiceUnit } from "../../../src/cli/setup/service-unit.ts";
import { sandbox } from "../../support/fixtures.ts";
import { built } from "../../support/sandbox.ts";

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
  const node = lastingNodePath({ dir: `${box.root}/a \\"b\\" 100%% $x` });
  expect(stdout).toContain("no bot token");
  expect(readFileSync(unit, "utf8")).toContain(
    `ExecStart="${node}" "${built("cli.js")}" "serve" "--home" "${box.root}/a \\"b\\" 100%% $$x"\n`,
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

/** As the real one does, it goes on ending a job after `bootout` has returned, and refuses a `bootstrap` meanwhile. */
const LAUNCHCTL = `
state=$HOME/launchd; read -r job < "$state" || job=gone
case $2 in
  gui/*/* | user/*/*) read -r domain < "$state.domain"; [ "$2" = "$domain/local.tapgate" ] || exit 113 ;;
  gui/*) [ -e "$HOME/no-desktop" ] && exit 125; [ "$1" = print ] && exit 0 ;;
esac
[ "$1" = bootstrap ] && echo "$2" > "$state.domain"
case $1:$job in
  bootout:running) echo ending-2 > "$state" ;;
  bootstrap:gone) if /usr/bin/grep -q refused "$3"; then echo Bad request >&2; exit 22; fi; echo running > "$state" ;;
  bootstrap:*)
    case $job in ending-2) echo ending-1 ;; ending-1) echo gone ;; *) echo "$job" ;; esac > "$state"
    echo 'Bootstrap failed: 5: Input/output error' >&2; exit 5 ;;
  print:running) echo 'state = running' ;;
  *) exit 113 ;;
esac`;

function onMac({ desktop = true } = {}) {
  const { box, bin, calls } = standIn("launchctl", LAUNCHCTL);
  vi.stubEnv("HOME", box.userHome).stubEnv("PATH", bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  if (!desktop) box.write(join(box.userHome, "no-desktop"), "");
  const launchd = serviceManager("darwin");
  const lookups = calls().length;
  return { box, calls: () => calls().slice(lookups), launchd };
}

test("a launchd agent is installed, reported and removed", () => {
  const { box, calls, launchd } = onMac();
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

test("with no desktop login the agent goes in the user domain, where a later login finds it", () => {
  const { box, calls, launchd } = onMac({ desktop: false });
  const { file } = installServiceUnit(box.home, launchd);
  expect(calls()).toEqual([`bootstrap user/${process.getuid()} ${file}`]);
  expect(readFileSync(file, "utf8")).toContain("<key>LimitLoadToSessionType</key><string>Background</string>");
  rmSync(join(box.userHome, "no-desktop"));
  expect(serviceUnitStatus(serviceManager("darwin")).running).toBe(true);
});

test("installing again waits for launchd to end the old job, and names a log and the certificates", () => {
  const { box, calls, launchd } = onMac();
  installServiceUnit(box.home, launchd);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", "/etc/corp.pem");
  const plist = readFileSync(installServiceUnit(box.home, launchd).file, "utf8");

  expect(
    calls()
      .map((call) => call.split(" ")[0])
      .join(),
  ).toBe("bootstrap,bootout,bootstrap,bootstrap,bootstrap");
  expect(serviceUnitStatus(launchd).running).toBe(true);
  expect(plist).toContain("<key>NODE_EXTRA_CA_CERTS</key><string>/etc/corp.pem</string>");
  expect(plist).toContain(`<key>StandardErrorPath</key><string>${box.home.logs}/service-errors.log</string>`);
  expect(existsSync(box.home.logs)).toBe(true);
});

test("where the new unit does not start, the earlier one runs again", () => {
  const { box, launchd } = onMac();
  const earlier = readFileSync(installServiceUnit(box.home, launchd).file, "utf8");
  expect(() => installServiceUnit(locateHome(join(box.root, "refused")), launchd)).toThrow(/Bad request.*runs again/);
  expect([readFileSync(launchd.file, "utf8"), serviceUnitStatus(launchd).running]).toEqual([earlier, true]);
});

onLinux("the shell's proxy and certificates reach the unit, and outlast an install from another shell", async () => {
  const { box, bin, service, unit } = standIn("systemctl", "echo active");
  const env = { PATH: bin, all_proxy: "socks5h://me:secret@127.0.0.1:1080", NODE_EXTRA_CA_CERTS: "corp.pem" };
  expect((await box.cli(["service", "install"], { env })).stdout).toContain("ALL_PROXY, NODE_EXTRA_CA_CERTS");
  await service("install");
  expect(readFileSync(box.home.env, "utf8")).toContain(`ALL_PROXY="${env.all_proxy}"`);
  expect(readFileSync(unit, "utf8")).toContain(`\nEnvironment="NODE_EXTRA_CA_CERTS=${box.project}/corp.pem"\n`);
  expect(readFileSync(unit, "utf8")).not.toContain("secret");
});
