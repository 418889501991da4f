// Diffs and undoing on the page.
import { expect, test } from "vitest";
import { atWork } from "../e2e/at-work.ts";
import { button, cardOf, linkFrom, useBrowser } from "./open-page.ts";

const open = useBrowser();

test("the page shows a turn's and a commit's diff, and undoes a call from its timeline", async () => {
  const { box, telegram, agent, read, ask } = await atWork({ config: { profile: "relaxed" } });
  await agent.type("Tidy the notes");
  const call = {
    tool_name: "Bash",
    tool_input: { command: "sed -i 's|notes|<b>list</b>|' notes.txt" },
    tool_use_id: "sed",
  };
  await agent.send("PreToolUse", call);
  box.write(`${box.project}/notes.txt`, "my\n<b>list</b>\n");
  await agent.send("PostToolUse", call);
  await agent.finish("Tidied.");
  await telegram.message(/Finished/);
  const page = await open(await linkFrom(telegram));

  await button(page, "📝 Diff").click();
  expect(await page.locator(".work .added").textContent()).toBe("+<b>list</b>");

  const { answer } = await ask("git add . && git commit --no-verify -m notes");
  const card = cardOf(page, "git commit");
  await button(card, "Diff").click();
  expect(await card.locator(".work pre").textContent()).toBe("+my\n+<b>list</b>");
  await button(card, "Deny").click();
  await answer;
  await page.mouse.move(0, 0);

  const run = page.locator("details", { hasText: "notes.txt" });
  await run.locator("summary").click();
  await button(run, "Undo").click();
  await run.getByText("Restores:").waitFor();
  expect(read("notes.txt")).toContain("list");
  await button(run, "↩️ Yes, undo").click();
  await run.getByText("Undone by dashboard").waitFor();
  expect(read("notes.txt")).toBe("my\nnotes\n");
});
