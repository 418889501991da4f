// The interactive Claude Code on setup's defaults.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

const inMode = (mode: string, ...more: string[]) => ["go", "--permission-mode", mode, ...more];

/** `frob` is a program that tapgate does not know. It makes the marker. */
async function withFrob() {
  const agent = await agentWithPhone("claude", {
    profile: "relaxed",
    whenUnsure: "agent",
    presence: "auto",
    deskGraceSeconds: 1,
  });
  const { box } = agent;
  const program = join(box.root, "bin", "frob");
  box.write(program, "#!/bin/sh\ntouch marker\n");
  chmodSync(program, 0o755);
  box.env.PATH = `${join(box.root, "bin")}:${box.env.PATH}`;
  return { ...agent, frob: agent.shell("frob build") };
}

describe.runIf("claude" in programs)("an unknown program", () => {
  test("runs with no card under the client's own allow rule, and can be undone", async () => {
    const { box, telegram, open, frob, made, model, expectOutcomes } = await withFrob();
    open([frob], inMode("default", "--allowedTools", "Bash(frob build:*)"));
    await until("the turn to end", model.finished);
    expect(made()).toBe(true);
    await expectOutcomes("left");
    expect(telegram.messages.filter(({ text }) => text.includes("frob build"))).toEqual([]);
    await box.cli(["undo", "--yes"]);
    expect(made()).toBe(false);
  });

  test("without a rule gets the full card, and one tap answers", async () => {
    const { telegram, open, frob, made, expectOutcomes } = await withFrob();
    open([frob], inMode("default"));
    const card = await telegram.card("frob build with any arguments");
    expect(made()).toBe(false);
    await telegram.tap(card, "Approve");
    await until("the command to run", () => made());
    await expectOutcomes("left", "approved");
  });

  test("is not left to a client that allows the whole shell", async () => {
    const { telegram, open, frob, made, model, expectOutcomes } = await withFrob();
    open([frob], inMode("default", "--allowedTools", "Bash"));
    await telegram.tap(await telegram.card("frob build"), "Deny");
    await until("the turn to end", model.finished);
    expect(made()).toBe(false);
    await expectOutcomes("denied");
  });
});

// The scripted model cannot play the classifier. Under `-p` the client then refuses, where a terminal gets a dialog.
test.runIf("claude" in programs)("code that auto mode refuses runs on a retry after a late approval", async () => {
  const { telegram, run, shell, made, expectOutcomes } = await withFrob();
  const code = shell(`node -e 'require("fs").writeFileSync("marker", "")'`);
  const retry = async () => {
    const card = await telegram.message(/auto mode/);
    expect(made()).toBe(false);
    await telegram.tap(card, "Late approval");
    return code;
  };
  await run([code, retry], ["-p", ...inMode("auto")]);
  expect(made()).toBe(true);
  await expectOutcomes("left", "blocked", "approved");
});

test.runIf("claude" in programs)("a later command ends the session's orphaned process with no card", async () => {
  const { box, open, shell, model, expectOutcomes } = await withFrob();
  open([shell("sleep 40 > /dev/null 2>&1 & echo $! > idle.pid"), shell("kill $(cat idle.pid)")], inMode("default"));
  await until("the turn to end", model.finished);
  await expectOutcomes("allowed", "allowed");
  const pid = Number(readFileSync(join(box.project, "idle.pid"), "utf8"));
  const { stdout } = await box.start("ps", ["-o", "state=", "-p", String(pid)]).finished;
  expect(stdout).toMatch(/^Z?\s*$/);
});
