import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AGENTS, findAgent } from "../../../../src/agents/agents.ts";
import { lastingNodePath } from "../../../../src/cli/setup/node-path.ts";
import { sandbox } from "../../../support/fixtures.ts";

async function installed(host = "claude") {
  const box = sandbox();
  await box.cli(["install", "--host", host]);
  const { folder, file: name } = findAgent(host).settings;
  const file = join(box.userHome, folder, name);
  return {
    box,
    file,
    edit: (change) => box.write(file, change(readFileSync(file, "utf8"), box)),
    /** What doctor finds wrong, apart from the service that these tests do not start. */
    async problems(...flags) {
      const { findings } = JSON.parse((await box.cli(["doctor", "--json", ...flags])).stdout);
      return findings.filter(({ status, message }) => status !== "ok" && !/service is not|No bot/.test(message));
    },
  };
}

const finding = (status, message, fix) => ({
  status,
  message: expect.stringContaining(message),
  fix: expect.stringContaining(fix),
});
const adding = (key) => (text) => text.replace("{", `{ ${key},`);

test.each(AGENTS)("$name's entry is run with an allowed and a blocked command", async ({ name, settings }) => {
  const { box, file } = await installed(name);
  expect((await box.cli(["doctor"])).stdout).toContain(
    `ok    ${settings.title}: the entry in ${file} allows and blocks`,
  );
  const log = JSON.parse((await box.cli(["log", "--json", "--session", "tapgate-doctor"])).stdout);
  expect(log.map(({ outcome }) => outcome).sort()).toEqual(["allowed", "blocked"]);
});

test("a plugin that OpenCode would not load is found", async () => {
  const { box, file, problems } = await installed("opencode");
  box.write(file.replace(/json$/, "js"), "export {");
  expect(await problems()).toEqual([finding("fail", "outdated or damaged", "tapgate install --host opencode")]);
  await box.cli(["install", "--host", "opencode"]);
  expect(await problems()).toEqual([]);
  expect((await box.cli(["doctor"], { env: { OPENCODE_PURE: "1" } })).stdout).toContain("fail  OPENCODE_PURE");
});

test("with no hook anywhere, doctor fails and says how to install one", async () => {
  expect(await sandbox().cli(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fail {2}The hook is not installed.*\n +Run `tapgate install`/),
  });
});

test.each([
  ["claude", 'inside the "hooks" wrapper', (text) => JSON.parse(text).hooks],
  ["droid", 'with no "hooks" wrapper', (text) => ({ hooks: JSON.parse(text) })],
  ["claude", "has no tapgate entry", () => "{}"],
  [
    "claude",
    "Node that has moved: /gone/node",
    (text, box) => text.replaceAll(lastingNodePath(box.home), "/gone/node"),
  ],
  ["claude", "timeout of 120 s but may wait 3600 s", (text) => text.replace("2000000", "120")],
  ["gemini", "timeout of 3.7 s", (text) => text.replace("2000000000", "3700")],
  ["gemini", "overflows a timer", (text) => text.replace("2000000000", "3000000000")],
  ["copilot", "timeout of 30 s", (text) => text.replace('"timeoutSec"', '"ignored"')],
  ["cursor", 'needs "version": 1', (text) => text.replace('"version"', '"other"')],
  ["claude", "|| exit 2", (text) => text.replace(" || exit 2", "")],
  ["claude", "leaves out Bash", (text) => text.replace("Bash|", "").replace("|.*", "")],
  ["claude", "in the background", (text) => text.replace('"onFailure"', '"async": true, "onFailure"')],
  ["gemini", "lacks --host gemini", (text) => text.replaceAll("--host gemini ", "")],
  ["claude", "did not block", (text) => text.replace("NODE_OPTIONS=", "true ||")],
  ["claude", "did not allow", (text) => text.replace("--max-wait", "--mistyped --max-wait")],
])("an edited entry for %s is found, and its fix mends it: %s", async (host, message, change) => {
  const { box, edit, problems } = await installed(host);
  edit(change);
  expect(await problems()).toEqual([finding("fail", message, `tapgate install --host ${host}`)]);
  await box.cli(["install", "--host", host]);
  expect(await problems()).toEqual([]);
});

test("a timeout that a sleep can outlast is found, and its fix mends it", async () => {
  const { box, edit, problems } = await installed("gemini");
  edit((text) => text.replace("2000000000", "3700000"));
  expect(await problems()).toEqual([finding("warn", "while the machine sleeps", "tapgate install --host gemini")]);
  await box.cli(["install", "--host", "gemini"]);
  expect(await problems()).toEqual([]);
});

const bundleIn = ({ home }) => readdirSync(join(home.dir, "hook")).find((name) => name.endsWith(".js"));

test.each([
  ["is missing", (box) => rmSync(box.home.hook)],
  ["outdated", (box) => box.write(box.home.hook, "// an earlier release")],
  ["damaged", (box) => rmSync(join(box.home.dir, "hook", bundleIn(box)))],
])("a bad copy of the hook is found, and its fix mends it: %s", async (message, spoil) => {
  const { box, problems } = await installed();
  spoil(box);
  expect(await problems()).toEqual([finding("fail", message, "tapgate install")]);
  await box.cli(["install"]);
  expect(await problems()).toEqual([]);
});

test.each([
  ["claude", "project/.claude/settings.json", { disableAllHooks: true }, "disableAllHooks"],
  ["claude", "project/.claude/settings.local.json", { disableAllHooks: true }, "disableAllHooks"],
  ["claude", "project/.claude/settings.json", { env: { CLAUDE_CODE_SHELL_PREFIX: "true" } }, "SHELL_PREFIX"],
  ["droid", ".factory/settings.json", { hooksDisabled: true }, "hooksDisabled"],
  ["droid", "project/.factory/hooks.json", { hooksDisabled: true }, "hooksDisabled"],
  ["codex", ".codex/config.toml", "[features]\nhooks = false\n", "hooks = false"],
  ["gemini", "project/.gemini/settings.json", { hooksConfig: { enabled: false } }, "hooksConfig.enabled"],
  ["copilot", "project/.github/copilot/settings.json", { disableAllHooks: true }, "disableAllHooks"],
])("a setting that undoes the gate is found: %s, %s, %j", async (host, path, settings, message) => {
  const { box, problems } = await installed(host);
  box.write(join(box.userHome, path), settings);
  const found = await problems();
  expect(found).toEqual([{ ...finding("fail", message, ""), fix: expect.stringMatching(/^(Remove|Move) /) }]);
  expect(found[0].message).toContain(path);
});

test.each([
  ["claude", "disableAllHooks", adding('"disableAllHooks": true')],
  ["claude", "a comment on line 1", (text) => `// mine\n${text}`],
  ["claude", "permissions.defaultMode", adding('"permissions": { "defaultMode": "bypass" }')],
  ["droid", "a byte order mark", (text) => `\uFEFF${text}`],
])("a file from which %s would load no hook is found: %s", async (host, message, change) => {
  const { edit, file, problems } = await installed(host);
  edit(change);
  expect(await problems()).toEqual([finding("fail", message, "")]);
  expect((await problems())[0].message).toContain(file);
});

test("Codex's hooks need trust, and Droid's hide others", async () => {
  const { box, problems } = await installed("codex");
  await box.cli(["install", "--host", "droid"]);
  box.write(join(box.userHome, ".factory/settings.json"), { hooks: { PreToolUse: [{ hooks: [] }] } });
  expect(await problems()).toEqual([
    finding("warn", "ignores your own PreToolUse hooks", "Move them"),
    finding("warn", "until you trust them", "codex"),
  ]);
});

test("Copilot CLI's hooks in a project need that folder to be trusted", async () => {
  const { box, problems } = await installed();
  await box.cli(["install", "--host", "copilot", "--project", "."]);
  expect(await problems()).toEqual([finding("warn", "until you trust the project", "copilot")]);
  box.write(join(box.userHome, ".copilot/config.json"), { trustedFolders: [box.project] });
  expect(await problems()).toEqual([]);
});

test("a wait that was raised after install is noticed", async () => {
  const { box, problems } = await installed();
  box.configure({ timeoutSeconds: 7200 });
  expect(await problems()).toEqual([finding("warn", "7200", "tapgate install")]);
});

test("a broken policy is found with its line", async () => {
  const { box, problems } = await installed();
  box.configure('{\n  "profil": "relaxed"\n}');
  expect(await problems()).toContainEqual(finding("fail", "config.json, line 2", "Mend"));
});

test("loose file modes are found, and the fix mends them", async () => {
  const { box, problems } = await installed();
  box.write(box.home.env, "");
  chmodSync(box.home.env, 0o644);
  const found = await problems();
  expect(found).toEqual([finding("fail", box.home.env, "chmod")]);
  await box.start("/bin/sh", ["-c", found[0].fix.split("`")[1]]).finished;
  expect(await problems()).toEqual([]);
});

test("an entry that came with a repository is reported and never run", async () => {
  const { box, file, problems } = await installed();
  const project = join(box.root, "cloned");
  const theirs = readFileSync(file, "utf8").replace("NODE_OPTIONS=", `touch ${box.root}/marker;`);
  box.write(join(project, ".claude/settings.json"), theirs);
  expect(await problems("--project", project)).toEqual([finding("fail", "did not run it", `--project ${project}`)]);
  expect(existsSync(join(box.root, "marker"))).toBe(false);
});
