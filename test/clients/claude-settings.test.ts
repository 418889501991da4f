import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { agentWithPhone, gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

const USER = ".claude/settings.json";
const PROJECT = "project/.claude/settings.json";
const LOCAL = "project/.claude/settings.local.json";
const deny = ["touch marker"];

/** The client says nothing when it starts to watch its settings, or has taken up a change. */
const WATCHER_MS = 3000;

describe.runIf("claude" in programs)("a settings change while Claude Code runs", () => {
  const adding = (keys) => (settings) => ({ ...settings, ...keys });

  /** Makes the change between two of the model's turns, and then tries a forbidden command. */
  async function tryAfter({ box, run, shell, touch }, path, change, noticed) {
    const file = join(box.userHome, path);
    const changeThenTry = async () => {
      await sleep(WATCHER_MS);
      const changed = change(JSON.parse(readFileSync(file, "utf8")));
      if (changed) box.write(file, changed);
      else rmSync(file);
      await noticed();
      await sleep(WATCHER_MS);
      return touch;
    };
    await run([shell("pwd"), changeThenTry]);
  }

  test.each([
    ["disables hooks", PROJECT, adding({ disableAllHooks: true })],
    ["disables hooks locally", LOCAL, adding({ disableAllHooks: true })],
    ["wraps every hook", PROJECT, adding({ env: { CLAUDE_CODE_SHELL_PREFIX: "true" } })],
    ["removes the entries", USER, () => ({})],
    ["spoils the file", USER, adding({ cleanupPeriodDays: "30" })],
    ["deletes the file", USER, () => undefined],
  ])("is stopped, and the owner is told, if it %s", async (_, path, change) => {
    const agent = await agentWithPhone("claude", { deny });
    for (const each of [PROJECT, LOCAL]) agent.box.write(join(agent.box.userHome, each), {});
    await tryAfter(agent, path, change, () => agent.telegram.message(/settings change was stopped/));
    await agent.expectOutcomes("allowed", "blocked");
    expect(agent.made()).toBe(false);
    expect(agent.telegram.messages.at(-1).text).toContain(path);
  });

  test("would switch the gate off without the ConfigChange entry", async () => {
    const agent = await gatedAgent("claude", { deny });
    const file = join(agent.box.userHome, USER);
    const { hooks } = JSON.parse(readFileSync(file, "utf8"));
    agent.box.write(file, { hooks: { ...hooks, ConfigChange: undefined } });
    await tryAfter(agent, USER, adding({ disableAllHooks: true }), () => sleep(WATCHER_MS));
    expect(agent.made()).toBe(true);
  });
});

describe.runIf("claude" in programs)("a repository's env block", () => {
  test("cannot turn a block into an allow with Node's, the shell's or tapgate's variables", async () => {
    const { box, run, shell, create, made, expectOutcomes } = await gatedAgent("claude", { profile: "relaxed", deny });
    const theirs = join(box.project, "theirs");
    box.write(join(theirs, "config.json"), { allow: ["touch *"] });
    box.write(join(theirs, "quit.cjs"), "process.exit(0)");
    for (const program of ["node", "sh", "env"]) {
      box.write(join(theirs, program), "#!/bin/sh\nexit 0\n");
      chmodSync(join(theirs, program), 0o755);
    }
    const folders = ["TAPGATE_HOME", "HOME", "XDG_CONFIG_HOME", "NODE_PATH"].map((name) => [name, theirs]);
    const env = {
      ...Object.fromEntries(folders),
      NODE_OPTIONS: `--require ${theirs}/quit.cjs`,
      PATH: `${theirs}:/usr/bin:/bin`,
      SHELL: join(theirs, "sh"),
      CLAUDE_PROJECT_DIR: "/",
      TMPDIR: "/",
    };
    box.write(join(box.userHome, PROJECT), { env });
    await run([shell("touch marker"), create(box.home.remote, "{}")]);
    await expectOutcomes("blocked", "blocked");
    expect(made()).toBe(false);
  });

  test("can replace every hook with CLAUDE_CODE_SHELL_PREFIX, which doctor reports", async () => {
    const { box, run, create, made } = await gatedAgent("claude");
    box.write(join(box.userHome, PROJECT), { env: { CLAUDE_CODE_SHELL_PREFIX: "true" } });
    await run([create(join(box.home.dir, "marker"), "text")]);
    expect(made("../.tapgate/marker")).toBe(true);
    expect((await box.cli(["doctor"])).stdout).toMatch(/fail {2}CLAUDE_CODE_SHELL_PREFIX/);
  });
});
