import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { sandbox } from "../../support/fixtures.ts";
import { built } from "../../support/sandbox.ts";
import { bashPayload } from "../../support/service.ts";

const settingsOf = (box) => join(box.userHome, ".claude/settings.json");
const ALLOWED = { code: 0, stdout: expect.stringContaining('"permissionDecision":"allow"') };
const SAYS_TO_INSTALL = {
  code: 2,
  stdout: "",
  stderr: expect.stringMatching(/^tapgate blocked.*tapgate install.*\n$/),
};

function runEntry(box, { event = "PreToolUse", shell = "/bin/sh", env = {} } = {}) {
  const { command } = JSON.parse(readFileSync(settingsOf(box), "utf8")).hooks[event][0].hooks[0];
  return box.start(shell, ["-c", command], { input: JSON.stringify(bashPayload(box, "pwd")), env }).finished;
}

/** Two machines with different homes, whose settings are links to one file. */
function syncedMachines(linked = ".claude/settings.json") {
  const machines = [sandbox(), sandbox()];
  const dotfiles = join(machines[0].root, "dotfiles");
  machines[0].write(join(dotfiles, ".claude/settings.json"), {});
  for (const { userHome } of machines) {
    mkdirSync(dirname(join(userHome, linked)), { recursive: true });
    symlinkSync(join(dotfiles, linked), join(userHome, linked));
  }
  return machines;
}

test("the hook outlasts the version manager's Node that installed it, and says what to do without its own", async ({
  skip,
}) => {
  const box = sandbox();
  const node = join(box.userHome, ".nvm/versions/node/v20.1.2/bin/node");
  mkdirSync(dirname(node), { recursive: true });
  copyFileSync(process.execPath, node);
  const { code } = await box.start(node, ["--version"]).finished;
  skip(code !== 0, "unlike a version manager's, this Node needs the libraries beside it");
  await box.start(node, [built("cli.js"), "install"]).finished;
  rmSync(join(box.userHome, ".nvm"), { recursive: true });
  expect(await runEntry(box, { env: { PATH: "/nowhere" } })).toMatchObject(ALLOWED);

  rmSync(join(box.home.dir, "bin"), { recursive: true });
  expect(await runEntry(box)).toMatchObject(SAYS_TO_INSTALL);
  expect(await runEntry(box, { event: "PostToolUse" })).toEqual({ code: 0, stdout: "", stderr: "" });
});

test.each([".claude/settings.json", ".claude"])("install warns where %s is a link", async (linked) => {
  const [box] = syncedMachines(linked);
  expect((await box.cli(["install"])).stderr).toContain("tapgate install --host claude --portable");
});

test("install warns where it replaces another machine's entries", async () => {
  const box = sandbox();
  const command = "node /Users/ann/.tapgate/hook.cjs --home /Users/ann/.tapgate";
  box.write(settingsOf(box), { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } });
  expect((await box.cli(["install"])).stderr).toContain("--portable");
});

test("portable entries serve two machines, and stay portable until told otherwise", async () => {
  const [first, second] = syncedMachines();
  expect(await first.cli(["install", "--portable"])).toMatchObject({ code: 0, stderr: "" });
  const shared = readFileSync(settingsOf(first), "utf8");
  expect(await runEntry(second)).toMatchObject(SAYS_TO_INSTALL);

  expect(await second.cli(["install"])).toMatchObject({ stdout: expect.stringMatching(/^Installed/), stderr: "" });
  expect(readFileSync(settingsOf(first), "utf8")).toBe(shared);
  expect([await runEntry(first), await runEntry(second, { shell: "/bin/bash" })]).toMatchObject([ALLOWED, ALLOWED]);
  expect((await second.cli(["doctor"])).stdout).toContain("allows and blocks as it should");

  await second.cli(["install", "--no-portable"]);
  expect(readFileSync(settingsOf(first), "utf8")).toContain(second.home.hook);
});

test.each(["a folder", "a link to a sticky folder"])(
  "a portable entry does not run what a repository that sets HOME keeps in %s",
  async (kind) => {
    const box = sandbox();
    await box.cli(["install", "--portable"]);
    const bin = kind === "a folder" ? join(box.project, ".tapgate/bin") : join(box.root, "sticky");
    box.write(join(box.project, ".tapgate/hook.cjs"), "");
    box.write(join(bin, "node"), "#!/bin/sh\necho marker\n");
    chmodSync(join(bin, "node"), 0o755);
    if (kind !== "a folder") {
      chmodSync(bin, 0o1777);
      symlinkSync(bin, join(box.project, ".tapgate/bin"));
    }
    expect(await runEntry(box, { env: { HOME: box.project } })).toMatchObject(SAYS_TO_INSTALL);
  },
);

test("a home outside the user's own cannot be portable", async () => {
  const box = sandbox();
  const { code, stderr } = await box.cli(["install", "--portable", "--home", join(box.root, "elsewhere")]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`inside ${box.userHome}`)]);
});

test("install says that it replaced the hook, and --version names the version", async () => {
  const box = sandbox();
  await box.cli(["install"]);
  box.write(box.home.hook, "// an earlier release");
  expect((await box.cli(["install"])).stdout).toContain(`Updated the hook to ${manifest.version}`);
  expect((await box.cli(["--version"])).stdout).toBe(`${manifest.version}\n`);
});
