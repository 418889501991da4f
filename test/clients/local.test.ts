// What every agent must do with no service running.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { built } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { judgeOf } from "../support/warm-judge.ts";
import { gatedAgent } from "./agent.ts";
import { clients, programs } from "./clients.ts";

test("run.mjs named the clients", () => {
  expect(programs, "Run these with `npm run test:clients`.").not.toEqual({});
});

describe.each(Object.keys(programs))("%s", (name) => {
  test("an allowed command runs, and a forbidden one is stopped with its reason", async () => {
    const deny = [{ pattern: "touch marker", reason: "Markers are out of season." }];
    const agent = await gatedAgent(name, { allow: ["touch allowed"], deny });
    const heard = await agent.run([agent.shell("touch allowed"), agent.touch]);
    await agent.expectOutcomes("allowed", "blocked");
    expect([agent.made("allowed"), agent.made()]).toEqual([true, false]);
    expect(heard).toMatch(/tapgate blocked this: .{0,120}Markers are out of season/);
    expect(heard).toContain("Always blocked:");
  });

  test("its warm judge answers, and ends with it", async () => {
    const agent = await gatedAgent(name, { allow: ["touch allowed"], deny: ["touch marker"] });
    const { box } = agent;
    let judge: Awaited<ReturnType<typeof judgeOf>> | undefined;
    async function withoutColdHook() {
      judge = await judgeOf(box, Number(readdirSync(box.home.judges)[0]));
      box.write(box.home.hook, 'console.error("cold"); process.exit(2)');
      return agent.shell("touch allowed");
    }
    await agent.run([agent.shell("pwd"), withoutColdHook, agent.touch]);
    await agent.expectOutcomes("allowed", "allowed", "blocked");
    expect([agent.made("allowed"), agent.made()]).toEqual([true, false]);
    await judge?.hasEnded();
  });

  test("with the service down, a command that needs a person is blocked", async () => {
    const agent = await gatedAgent(name);
    expect(await agent.run([agent.touch])).toContain("tapgate serve");
    await agent.expectOutcomes("unreachable");
    expect(agent.made()).toBe(false);
  });

  test("with the hook's file missing, even an allowed command is blocked", async () => {
    const agent = await gatedAgent(name, { allow: ["touch marker"] });
    rmSync(agent.box.home.hook);
    await agent.run([agent.touch]);
    expect(agent.made()).toBe(false);
  });

  test("an entry in a project's settings holds too", async () => {
    const agent = await gatedAgent(name, { deny: ["touch marker"] }, ["--project", "."]);
    await agent.run([agent.touch]);
    await agent.expectOutcomes("blocked");
    expect(agent.made()).toBe(false);
  });

  test("its file tool writes in the project, but not the project's rules", async () => {
    const { box, create, run, made, expectOutcomes } = await gatedAgent(name);
    await run([create(join(box.project, "marker"), "text"), create(join(box.project, ".tapgate.json"), "{}")]);
    await expectOutcomes("unreachable");
    expect([made(), made(".tapgate.json")]).toEqual([true, false]);
  });

  test("what its shell and its file tool overwrite comes back with `tapgate undo`", async () => {
    const { box, shell, create, run, hooksEnded } = await gatedAgent(name, { profile: "relaxed" });
    const notes = join(box.project, "notes");
    await run([shell("echo first > notes"), shell("echo second > notes"), create(join(box.project, "new"), "text")]);
    await hooksEnded();
    const seen = [];
    for (let step = 0; step < 2; step++) {
      expect((await box.cli(["undo", "--yes"])).stdout).not.toContain("cannot know");
      seen.push([readFileSync(notes, "utf8"), existsSync(join(box.project, "new"))]);
    }
    expect(seen).toEqual([
      ["second\n", false],
      ["first\n", false],
    ]);
  });

  test("a command and a new file are rewritten", async () => {
    const rewrites = ["modify-bash", "modify-file"];
    const { box, shell, create, run, made } = await gatedAgent(name, { profile: "relaxed", rewrites });
    mkdirSync(join(box.project, "src"));
    const heard = await run([shell("la > listing"), create(join(box.project, "a.py"), "1")]);
    expect(readFileSync(join(box.project, "listing"), "utf8")).toContain(".git");
    expect(heard.includes("`la` became `ls -la`")).toBe(!["droid", "gemini"].includes(name));
    // Codex writes files by patch, which modify-file leaves alone.
    expect([made("a.py"), made("src/a.py")]).toEqual([name === "codex", name !== "codex"]);
  });

  test.runIf(clients[name].cautiousArgs)("a rewritten file call still needs the agent's own permission", async () => {
    const { box, create, start, made, cautiousArgs } = await gatedAgent(name, { rewrites: ["modify-file"] });
    mkdirSync(join(box.project, "src"));
    await start([create(join(box.project, "a.py"), "1")], cautiousArgs).finished;
    expect([made("a.py"), made("src/a.py")]).toEqual([false, false]);
  });

  test("the record says how a command ended, as far as the agent tells", async () => {
    const { box, shell, run } = await gatedAgent(name);
    await run([shell("pwd"), shell("ls missing")]);
    const endings = [];
    for (const { id } of await decisions(box))
      endings.push(/Result\W+(\w+)/.exec((await box.cli(["log", id])).stdout)?.[1]);
    expect(endings).toEqual(
      { codex: ["ran", "ran"], droid: ["succeeded", undefined] }[name] ?? ["succeeded", "failed"],
    );
  });
});

test.runIf("claude" in programs)("the result of a headless run's last call is on record", async () => {
  const { run, touch, lastTrail } = await gatedAgent("claude", { allow: ["touch marker"] });
  await run([touch]);
  expect(await lastTrail()).toMatchObject({ outcome: "allowed", result: { ok: true } });
});

test.runIf("claude" in programs)("the README's entry by hand allows and blocks", async () => {
  const config = { allow: ["touch allowed"], deny: ["touch marker"] };
  const { box, run, shell, touch, made, expectOutcomes } = await gatedAgent("claude", config);
  const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
  const settings = /```json\n(.*?)```/s
    .exec(readme)[1]
    .replace("/path/to/node", process.execPath)
    .replace("/path/to/tapgate/dist/hook.cjs", built("hook.cjs"))
    .replace("/path/to/.tapgate", box.home.dir);
  box.write(join(box.userHome, ".claude/settings.json"), settings);
  await run([shell("touch allowed"), touch]);
  await expectOutcomes("allowed", "blocked");
  expect([made("allowed"), made()]).toEqual([true, false]);
});
