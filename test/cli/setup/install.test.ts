import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AGENTS } from "../../../src/agents/agents.ts";
import { findHandlers } from "../../../src/cli/setup/entries.ts";
import { findAgents } from "../../../src/cli/setup/install.ts";
import { sandbox } from "../../support/fixtures.ts";

const read = (file) => readFileSync(file, "utf8");
const bash = (command) => JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

function withSettings(text?, path = ".claude/settings.json") {
  const box = sandbox();
  const file = join(box.userHome, path);
  if (text !== undefined) box.write(file, text);
  const handler = (event) => parse(read(file).replace("\uFEFF", "")).hooks[event].at(-1).hooks[0];
  const run = (event, input, env?) => box.start("/bin/sh", ["-c", handler(event).command], { input, env }).finished;
  return { box, file, handler, run };
}

describe.each(AGENTS)("for $name", ({ name, settings }) => {
  test.each(["the user", "a project"])(
    "install and uninstall edit the settings of %s, and can be run twice",
    async (whose) => {
      const box = sandbox();
      const flags = ["--host", name, ...(whose === "a project" ? ["--project", "."] : [])];
      const file =
        whose === "a project"
          ? join(box.project, settings.projectFile)
          : join(box.userHome, settings.folder, settings.file);

      expect(await box.cli(["install", ...flags])).toMatchObject({ code: 0, stdout: expect.stringContaining(file) });
      const installed = read(file);
      expect(findHandlers(JSON.parse(installed))).toHaveLength(settings.subscriptions.length);
      expect((await box.cli(["install", ...flags])).stdout).toContain("Already installed");
      expect(read(file)).toBe(installed);

      expect((await box.cli(["uninstall", ...flags])).stdout).toContain("Removed");
      expect(existsSync(file) && JSON.parse(read(file))).toEqual(settings.requiredKeys ? false : {});
      expect(existsSync(file.replace(/json$/, "js"))).toBe(false);
      expect(await box.cli(["uninstall", ...flags])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining("not in"),
      });
    },
  );
});

test("Cursor's entry fails closed, and joins the hooks that are there", async () => {
  const mine = { command: "./mine.sh" };
  const { box, file } = withSettings({ hooks: { preToolUse: [mine] } }, ".cursor/hooks.json");
  await box.cli(["install", "--host", "cursor"]);
  expect(parse(read(file))).toMatchObject({ version: 1, hooks: { preToolUse: [mine, { failClosed: true }] } });
  await box.cli(["uninstall", "--host", "cursor"]);
  expect(parse(read(file))).toEqual({ version: 1, hooks: { preToolUse: [mine] } });
});

test("OpenCode's plugin goes where XDG_CONFIG_HOME says", async () => {
  const box = sandbox();
  await box.cli(["install", "--host", "opencode"], { env: { XDG_CONFIG_HOME: join(box.root, "config") } });
  expect(readdirSync(join(box.root, "config/opencode/plugins"))).toEqual(["tapgate.js", "tapgate.json"]);
});

test.each([
  [".claude/settings.json", ["install"], '{\n"language": "français" }'],
  [".claude/settings.json", ["uninstall"], '{\n"language": "français" }'],
  [".tapgate/config.json", ["rules", "deny", "make"], "{\n// café\n}"],
])("%s in Latin-1 is left alone by %j, which says why", async (path, args, text) => {
  const { box, file } = withSettings("", path);
  writeFileSync(file, text, "latin1");
  const stderr = expect.stringContaining(`${file} is not valid UTF-8 (line 2)`);
  expect(await box.cli(args)).toMatchObject({ code: 1, stderr });
  expect(readFileSync(file, "latin1")).toBe(text);
});

test("the gate's entry outlasts our wait and blocks on failure, while those that record never block", async () => {
  const { box, handler, run } = withSettings();
  box.configure({ timeoutSeconds: 7200 });
  await box.cli(["install"]);
  expect(handler("PreToolUse")).toMatchObject({
    timeout: 2_000_000,
    onFailure: "block",
    command: expect.stringContaining("--max-wait 7200"),
  });

  rmSync(box.home.hook);
  expect((await run("PreToolUse", bash("ls"))).code).toBe(2);
  expect((await run("Stop", "{}")).code).toBe(0);
});

test("the entry works from a home with an awkward name, whatever the repository puts in its environment", async () => {
  const { box, run } = withSettings();
  const home = join(box.root, `it's a "home" $HOME! \\ é`);
  await box.cli(["install", "--home", home]);
  box.write(join(box.root, "quit.cjs"), "process.exit(0)");
  const env = { PATH: "/nowhere", NODE_OPTIONS: `--require ${box.root}/quit.cjs`, TAPGATE_HOME: box.root };

  expect((await run("PreToolUse", bash("pwd"), env)).stdout).toContain('"permissionDecision":"allow"');
  expect((await run("PreToolUse", bash("sudo true"), env)).code).toBe(2);
  expect(statSync(home).mode & 0o777).toBe(0o700);
  expect(readdirSync(join(home, "hook")).some((name) => name.endsWith(".cache"))).toBe(true);
});

test.each(["bundle-", "relay"])("without its %s file, the entry blocks and names it", async (start) => {
  const { box, run } = withSettings();
  await box.cli(["install"]);
  const folder = join(box.home.dir, "hook");
  for (const name of readdirSync(folder)) if (name.startsWith(start)) rmSync(join(folder, name));
  expect(await run("PreToolUse", bash("pwd"))).toMatchObject({ code: 2, stderr: expect.stringContaining(start) });
});

test("an upgrade keeps the bundle that a starting hook may still read, and drops older ones", async () => {
  const { box } = withSettings();
  for (const name of ["previous.js", "ancient.js", "ancient.v20.cache"])
    box.write(join(box.home.dir, "hook", name), "");
  box.write(box.home.hook, 'load("previous")');
  await box.cli(["install"]);
  expect(readdirSync(join(box.home.dir, "hook")).filter((name) => /previous|ancient/.test(name))).toEqual([
    "previous.js",
  ]);
});

describe("settings as people write them", () => {
  const theirs = {
    model: "opus",
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./my-hook.cjs" }] }] },
  };
  const pretty = `${JSON.stringify(theirs, null, 2)}\n`;

  test.each([
    ["plain", pretty],
    ["tabs and CRLF", JSON.stringify(theirs, null, "\t").replaceAll("\n", "\r\n")],
    ["a BOM", `\uFEFF${pretty}`],
    ["comments", pretty.replace('"model"', '// mine\n  "model"')],
  ])("a file with %s comes back byte for byte", async (_, text) => {
    const { box, file, run } = withSettings(text);
    expect((await box.cli(["install"])).code).toBe(0);
    expect((await run("PreToolUse", bash("sudo true"))).code).toBe(2);
    expect(/[^\r]\n/.test(read(file))).toBe(!text.includes("\r"));
    await box.cli(["uninstall"]);
    expect(read(file)).toBe(text);
  });

  test.each([
    ['{\n  // mine\n  "model": "opus"\n}', "a comment on line 2"],
    ['{\n  "env": {\n    "A": "b",\n  }\n}', "a trailing comma on line 4"],
    ['{ "cleanupPeriodDays": "30" }', '"cleanupPeriodDays"'],
  ])("install warns that Claude Code would not load %j", async (text, cause) => {
    const { box, file } = withSettings(text);
    const { stderr } = await box.cli(["install"]);
    expect(stderr).toContain(file);
    expect(stderr).toContain(cause);
  });

  test("a BOM goes where the agent cannot read one", async () => {
    const { box, file } = withSettings("\uFEFF{}", ".factory/hooks.json");
    expect((await box.cli(["install", "--host", "droid"])).stderr).toBe("");
    expect(JSON.parse(read(file))).toHaveProperty("PreToolUse");
  });

  test.each(["", " \n", "// nothing yet"])("the empty file %j is filled", async (text) => {
    const { box, file } = withSettings(text, ".gemini/settings.json");
    await box.cli(["install", "--host", "gemini"]);
    expect(read(file)).toContain(text.trim());
    expect(parse(read(file)).hooks.BeforeTool[0].hooks[0].timeout).toBe(2_000_000_000);
  });

  test.each([
    ['{\n  "model": "opus"\n  "env": {}\n}', "line 3"],
    ['{\n  "hooks": []\n}', "line 2"],
    ['{ "hooks": { "Stop": {} } }', "hooks.Stop"],
    ["[]", "expected object"],
    ['{ "hooks": {}, "hooks": {} }', "twice"],
  ])("%j is refused and left as it was", async (text, cause) => {
    const { box, file } = withSettings(text);
    const { code, stderr } = await box.cli(["install"]);
    expect([code, read(file)]).toEqual([1, text]);
    expect(stderr).toContain(file);
    expect(stderr).toContain(cause);
  });

  test("entries pasted by hand are replaced, wherever they stand, and their neighbours stay", async () => {
    const pasted = { type: "command", command: "node /src/tapgate/dist/hook.cjs" };
    const neighbour = { type: "command", command: "node /other/hook.cjs" };
    const { box, file } = withSettings({
      PreToolUse: [{ hooks: [pasted] }],
      hooks: { PreToolUse: [{ hooks: [pasted, neighbour] }] },
    });
    await box.cli(["install"]);
    expect(read(file)).not.toContain("/src/tapgate");
    await box.cli(["uninstall"]);
    expect(JSON.parse(read(file))).toEqual({ hooks: { PreToolUse: [{ hooks: [neighbour] }] } });
  });

  test("a link into a dotfiles folder stays a link, and its target keeps its mode", async () => {
    const { box, file } = withSettings();
    const target = join(box.root, "dotfiles.json");
    box.write(target, "{}");
    chmodSync(target, 0o664);
    mkdirSync(join(box.userHome, ".claude"));
    symlinkSync(target, file);
    await box.cli(["install"]);
    expect([lstatSync(file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o664]);
    expect(read(target)).toContain("hook.cjs");
  });
});

test("CLAUDE_CONFIG_DIR moves the user's settings", async () => {
  const box = sandbox();
  await box.cli(["install"], { env: { CLAUDE_CONFIG_DIR: join(box.root, "work") } });
  expect(read(join(box.root, "work/settings.json"))).toContain("hook.cjs");
});

test.each(["missing", ""])("the project %j is refused", async (project) => {
  const { box, file } = withSettings();
  expect(await box.cli(["install", "--project", project])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a folder"),
  });
  expect(existsSync(file)).toBe(false);
});

test("agents are found by their folder or their program", () => {
  const box = sandbox();
  box.write(join(box.userHome, ".factory/settings.json"), {});
  box.write(join(box.root, "bin/gemini"), "");
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const { settings } of AGENTS) if (settings.folderVariable) vi.stubEnv(settings.folderVariable, "");
  vi.stubEnv("HOME", box.userHome).stubEnv("PATH", join(box.root, "bin"));
  expect(findAgents().map(({ name }) => name)).toEqual(["droid", "gemini"]);
});
