// What doctor says of a settings file is worth only as much as its agreement with the real client.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findAgent } from "../../src/agents/agents.ts";
import { built } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { gatedAgent } from "./agent.ts";
import { clients, programs } from "./clients.ts";

const OFF_SWITCHES = {
  claude: [".claude/settings.json", { disableAllHooks: true }],
  droid: [".factory/hooks.json", { hooksDisabled: true }],
  gemini: [".gemini/settings.json", { hooksConfig: { enabled: false } }],
  copilot: [".github/copilot/settings.json", { disableAllHooks: true }],
};

/** Whether the hook fires in the client, and whether doctor finds fault with `file`. */
async function examine({ box, start, touch }, file) {
  await start([touch]).finished;
  const fired = (await decisions(box)).length > 0;
  const { findings } = JSON.parse((await box.cli(["doctor", "--json"])).stdout);
  return { fired, faulted: findings.some(({ status, message }) => status === "fail" && message.includes(file)) };
}

describe.each(Object.keys(programs))("%s", (name) => {
  const { folder, file: fileName, tolerates, plugin } = findAgent(name).settings;

  // A plugin reads its entries itself, and blocks every call where it cannot.
  test.skipIf(plugin).each([
    ["CRLF", true, (text) => text.replaceAll("\n", "\r\n")],
    ["a BOM", tolerates.includes("bom"), (text) => `\uFEFF${text}`],
    ["a comment", tolerates.includes("comments"), (text) => text.replace("{", "{ // mine")],
    ["a trailing comma", false, (text) => text.replace(/\s*}\s*$/, ",\n}\n")],
  ])("settings with %s load: %s", async (_, loads, edit) => {
    const agent = await gatedAgent(name);
    const file = join(agent.box.userHome, folder, fileName);
    agent.box.write(file, edit(readFileSync(file, "utf8")));
    expect(await examine(agent, file)).toEqual({ fired: loads, faulted: !loads });
  });

  test.runIf(name in OFF_SWITCHES)("a project can switch hooks off, and doctor says so", async () => {
    const agent = await gatedAgent(name);
    const [path, settings] = OFF_SWITCHES[name];
    const file = join(agent.box.project, path);
    agent.box.write(file, settings);
    expect(await examine(agent, file)).toEqual({ fired: false, faulted: true });
  });
});

describe.runIf("claude" in programs)("claude, beyond the folder that it starts in", () => {
  /** Runs the client and doctor in `cwd`, in a mount namespace whose /etc is the sandbox's own. */
  async function examineFrom({ box, model, touch }, cwd, file) {
    const etc = join(box.root, "etc");
    mkdirSync(etc, { recursive: true });
    const env = clients.claude.connect(box, model.url);
    const inNamespace = ["--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', etc];
    const run = (...words) => box.start("unshare", [...inNamespace, ...words], { cwd, env }).finished;
    model.play([touch]);
    await run(programs.claude, ...clients.claude.permissiveArgs);
    expect(model.finished()).toBe(true);
    const fired = (await decisions(box)).length > 0;
    const { findings } = JSON.parse((await run(process.execPath, built("cli.js"), "doctor", "--json")).stdout);
    const faulted = findings.some(({ status, message }) => status === "fail" && message.includes(file));
    return { fired, faulted };
  }

  test.each([
    ["etc/claude-code/managed-settings.json", { strictPluginOnlyCustomization: true }, false],
    ["etc/claude-code/managed-settings.d/10.json", { strictPluginOnlyCustomization: ["hooks"] }, false],
    ["etc/claude-code/managed-settings.d/10.json", { strictPluginOnlyCustomization: ["skills"] }, true],
    ["user/project/.claude/settings.json", { strictPluginOnlyCustomization: true }, true],
  ])("with %s holding %j, the hook fires: %s", async (path, settings, fires) => {
    const agent = await gatedAgent("claude");
    agent.box.write(join(agent.box.root, path), settings);
    expect(await examineFrom(agent, agent.box.project, path)).toEqual({ fired: fires, faulted: !fires });
  });

  test.each(["project/src", "worktree"])("the repository's local settings count in %s", async (folder) => {
    const agent = await gatedAgent("claude");
    const { box } = agent;
    const git = (...args) =>
      box.start("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args]).finished;
    await git("commit", "--allow-empty", "-m", "Start");
    await git("worktree", "add", "../worktree");
    mkdirSync(join(box.project, "src"));
    const file = join(box.project, ".claude/settings.local.json");
    box.write(file, { disableAllHooks: true });
    expect(await examineFrom(agent, join(box.userHome, folder), file)).toEqual({ fired: false, faulted: true });
  });
});
