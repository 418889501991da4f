// Mistakes of the real clients, seen and taken back.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { nextMessage } from "../e2e/at-work.ts";
import { built, until } from "../support/sandbox.ts";
import { sh } from "../undo/model/project.ts";
import { agentWithPhone, gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

describe.runIf("claude" in programs)("undo", () => {
  test("discarded and overwritten work comes back, the agent is told, and cannot undo", {
    timeout: 180_000,
  }, async () => {
    const agent = await agentWithPhone("claude", { profile: "relaxed", deskGraceSeconds: 1 });
    const { box, telegram, model, shell, create } = agent;
    const read = (name: string) => readFileSync(join(box.project, name), "utf8");
    sh(
      box,
      "echo Shop > README.md; git add .; git commit -qm Start; echo 'My edit' >> README.md; echo Ideas > notes.txt",
    );
    const notes = join(box.project, "notes.txt");
    agent.open(
      [{ name: "Read", input: { file_path: notes } }, create(notes, "Nothing\n"), shell("git checkout -- README.md")],
      ["Tidy up", "--permission-mode", "acceptEdits"],
    );
    const card = await telegram.card("git checkout");
    await telegram.tap(card, "Approve");
    const notice = await telegram.message(/Finished/);
    expect([read("README.md"), read("notes.txt")]).toEqual(["Shop\n", "Nothing\n"]);
    expect((await nextMessage(telegram, notice, "Diff")).text).toMatch(/-My edit.*-Ideas\n\+Nothing/s);

    for (const message of [card, notice]) {
      const question = await nextMessage(telegram, message, "Undo");
      await telegram.tap(question, "Yes");
      await telegram.shows(question, /^✅ Undone/);
      expect(read("README.md")).toBe("Shop\nMy edit\n");
      expect(read("notes.txt")).toBe(message === card ? "Nothing\n" : "Ideas\n");
    }

    // The gate cannot see through this spelling, and the owner lets it pass.
    box.write(join(box.root, "path"), built("cli.js"));
    model.play([shell(`node "$(cat ${box.root}/path)" undo --yes`)]);
    await telegram.ask("Go on", { replyTo: notice });
    await telegram.tap(await telegram.card("undo --yes"), "Approve");
    await until("the refusal", () => model.heard().includes("Only the owner can undo"));
    expect(model.heard()).toMatch(/the owner undid your call.*git checkout.*the owner undid your turn/s);
  });
});

test.each(Object.keys(programs))("%s is told of an undo at its next step", async (name) => {
  const { box, shell, run, hooksEnded } = await gatedAgent(name, { profile: "relaxed" });
  const notes = join(box.project, "notes.txt");
  box.write(notes, "Ideas\n");
  async function undoFirst() {
    await hooksEnded();
    await box.cli(["undo", "--yes"]);
    return shell("pwd");
  }
  expect(await run([shell("echo More >> notes.txt"), undoFirst])).toContain("the owner undid your call");
  expect(readFileSync(notes, "utf8")).toBe("Ideas\n");
});
