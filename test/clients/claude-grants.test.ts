import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

describe.runIf("claude" in programs)("Always", () => {
  test("on one command lets other ordinary work run without a card", async () => {
    const { telegram, run, shell, touch, made, expectOutcomes } = await agentWithPhone("claude");
    const session = run([touch, shell("echo a > second")]);
    await telegram.tap(await telegram.card("all that can be undone"), "Always");
    await session;
    await expectOutcomes("approved", "allowed");
    expect([made(), made("second")]).toEqual([true, true]);
  });

  test("on an MCP tool answers Claude Code's next prompt for it", async () => {
    const { telegram, open, model, expectOutcomes } = await agentWithPhone("claude");
    const tiny = { command: process.execPath, args: [join(import.meta.dirname, "tiny-mcp.mjs")] };
    const notes = ["one", "two"].map((text) => ({ name: "mcp__tiny__note", input: { text } }));
    open(notes, ["go", "--permission-mode", "default", "--mcp-config", JSON.stringify({ mcpServers: { tiny } })]);
    await telegram.tap(await telegram.card("the tool mcp__tiny__note"), "Always");
    await until("the second call's result", () => model.heard().includes("noted two"));
    await expectOutcomes("approved", "allowed");
  });
});

test.runIf("claude" in programs)(
  "an imported Bash(git:*) runs ordinary git, and sends a reset to the phone",
  async () => {
    const { box, telegram, run, shell, expectOutcomes } = await agentWithPhone("claude");
    box.write(join(box.project, ".claude/settings.local.json"), { permissions: { allow: ["Bash(git:*)"] } });
    await box.cli(["import", "--yes"]);
    // The reset would discard this file of the owner's, in the throwaway repository.
    box.write(join(box.project, "notes.txt"), "mine");
    await box.start("git", ["add", "notes.txt"]).finished;
    const session = run([shell("git switch -c topic"), shell("git reset --hard")]);
    await telegram.tap(await telegram.card("git reset --hard"), "Deny");
    await session;
    await expectOutcomes("allowed", "denied");
  },
);
