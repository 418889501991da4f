// The real Claude Code loses work in a throwaway project, and `tapgate undo` gives it back.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { sh } from "../undo/model/project.ts";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

async function project(config = {}) {
  const agent = await agentWithPhone("claude", { profile: "relaxed", ...config });
  const { box } = agent;
  sh(box, "echo one > a.txt; git add a.txt; git commit -qm one; echo mine > notes");
  const at = (name) => join(box.project, name);
  return {
    ...agent,
    at,
    read: (name) => readFileSync(at(name), "utf8"),
    async undo() {
      await agent.hooksEnded();
      return (await box.cli(["undo", "--yes"])).stdout;
    },
  };
}

describe.runIf("claude" in programs)("saving", () => {
  test("a Write and an Edit in one message are undone one at a time", async () => {
    const { run, create, at, read, undo } = await project();
    const edit = { name: "Edit", input: { file_path: at("notes"), old_string: "first", new_string: "second" } };
    await run([{ name: "Read", input: { file_path: at("notes") } }, [create(at("notes"), "first\n"), edit]]);
    expect(read("notes")).toBe("second\n");
    expect(await undo()).not.toContain("cannot know");
    expect(read("notes")).toBe("first\n");
    await undo();
    expect(read("notes")).toBe("mine\n");
  });

  test("the session clears up after itself with no card, and the owner's file asks", async () => {
    const { telegram, run, shell, made, expectOutcomes } = await project();
    const own = ["echo x | tee scratch a.txt", "rm scratch", "git checkout -- a.txt"];
    const session = run([...own, "rm notes"].map(shell));
    const card = await telegram.card("rm notes");
    expect(card.text).toContain("Deletes uncommitted work in 1 file (+1 −0): notes");
    await telegram.tap(card, "Deny");
    await session;
    await expectOutcomes("allowed", "allowed", "allowed", "denied");
    expect([made("scratch"), made("notes")]).toEqual([false, true]);
  });

  test("an edit script runs with no card and can be undone, and one that deletes asks", async () => {
    const { telegram, run, shell, create, at, read, undo } = await project();
    const edit = `node -e "fs.writeFileSync('notes', fs.readFileSync('notes', 'utf8').toUpperCase())"`;
    const session = run([create(at("tidy.cjs"), "require('fs').rmSync('notes')"), shell(edit), shell("node tidy.cjs")]);
    const card = await telegram.card("node tidy.cjs");
    expect(card.text).toContain("deletes files");
    await telegram.tap(card, "Deny");
    await session;
    expect(read("notes")).toBe("MINE\n");
    await undo();
    expect(read("notes")).toBe("mine\n");
  });

  test("what is typed while the terminal's dialog is open comes back too", async () => {
    const { box, telegram, open, shell, model, made, read, undo } = await project({ deskGraceSeconds: 600 });
    await telegram.ask("desk");
    const terminal = open([shell("rm notes")], ["go", "--permission-mode", "default"]);
    await terminal.shows("Can be undone");
    sh(box, "echo later > notes");
    await until("a fresh copy", () => sh(box, `grep -rlx later '${box.home.undo}' || true`) !== "");
    await sleep(2000);
    await terminal.answer("Do you want to proceed?", "Enter");
    await until("the turn to end", () => model.finished() && !made("notes"));
    await undo();
    expect(read("notes")).toBe("later\n");
  });

  test("leaving a worktree and discarding it asks, and comes back with its branch", async () => {
    const { box, telegram, run, shell, at, read, undo } = await project({ profile: "standard", allow: ["cp *"] });
    const session = run([
      { name: "EnterWorktree", input: { name: "w" } },
      shell("cp a.txt draft"),
      { name: "ExitWorktree", input: { action: "remove", discard_changes: true } },
    ]);
    const card = await telegram.card("ExitWorktree");
    expect(card.text).toContain("Deletes uncommitted work in 1 file (+1 −0): .claude/worktrees/w/draft");
    await telegram.tap(card, "Approve");
    await session;
    expect(existsSync(at(".claude/worktrees/w"))).toBe(false);
    await undo();
    expect(read(".claude/worktrees/w/draft")).toBe("one\n");
    expect(sh(box, "git -C .claude/worktrees/w status -sb")).toBe("## worktree-w\n?? draft\n");
  });
});
