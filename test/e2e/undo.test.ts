// Undoing from the phone, on the service's machine and on a joined one.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runningCourier } from "../../src/wire/courier/pid-file.ts";
import { until } from "../support/sandbox.ts";
import { statesBecome } from "../support/sessions.ts";
import { buttonsOf, STRANGER } from "../support/telegram/server.ts";
import { atWork, nextMessage } from "./at-work.ts";

const notices = async (box) => (await box.cli(["log", "--notices"])).stdout;

test("Undo under a finished turn asks once, restores it, tells the agent, and can be undone", async () => {
  const { box, telegram, agent, write, read } = await atWork();
  await agent.type("Tidy the notes");
  await write("notes.txt", "gone\n");
  await write("new.txt", "fresh\n");
  await agent.finish("Tidied.");
  const notice = await telegram.message(/Finished/);
  expect(notice.text).toContain("📝 2 files, +2 −2\n  notes.txt +1 −2\n  new.txt +1 (new)");

  const question = await nextMessage(telegram, notice, "Undo");
  expect(question.text).toMatch(/^↩️ Undo this turn\?.*Restores:\n {2}notes.txt\n\nRemoves:\n {2}new.txt/s);
  expect(await telegram.tap(question, "Yes", STRANGER)).toBe("Only an approver can answer.");
  expect(read("notes.txt")).toBe("gone\n");
  const unanswered = structuredClone(question);
  await telegram.tap(question, "Yes");
  await telegram.shows(question, /^✅ Undone by Owner/);
  expect([read("notes.txt"), existsSync(join(box.project, "new.txt"))]).toEqual(["my\nnotes\n", false]);
  expect(await telegram.tap(unanswered, "Yes")).toContain("used up");
  expect(await notices(box)).toMatch(/Owner undid the turn \w+ in .*Restored: notes.txt Removed: new.txt/);

  const told = async () => (await agent.tool("Bash", { command: "pwd" })).hookSpecificOutput.additionalContext;
  expect(await told()).toMatch(/the owner undid your turn.*Restored:\n {2}notes.txt/s);
  expect(await told()).toBeUndefined();

  const again = await nextMessage(telegram, question, "Undo this undo");
  await telegram.tap(again, "Yes");
  await telegram.shows(again, /^✅ Undone/);
  expect([read("notes.txt"), read("new.txt")]).toEqual(["gone\n", "fresh\n"]);
});

test("undo in chat takes the latest call, and restores only what it showed", async () => {
  const { box, telegram, agent, write, read } = await atWork();
  await agent.type("Tidy the notes");
  await write("new.txt", "fresh\n");
  await write("notes.txt", "gone\n");
  await agent.finish("Tidied.");
  const notice = await telegram.message(/Finished/);

  const declined = await telegram.ask("undo", { replyTo: notice });
  expect(buttonsOf(declined)).toEqual(["↩️ Yes, undo", "Leave it", "The whole turn instead"]);
  await telegram.tap(declined, "Leave it");
  await telegram.shows(declined, /^Nothing was undone/);
  expect(agent.heard()).toEqual([]);

  const question = await telegram.ask("undo");
  expect(question.text).toMatch(/^↩️ Undo this call\?.*Restores:\n {2}notes.txt\n🤖 Tidy the notes/s);
  box.write(join(box.project, "notes.txt"), "later work\n");
  await telegram.tap(question, "Yes");
  await telegram.shows(question, /^Something changed after the undo was shown/);
  expect((await nextMessage(telegram, question, "Look again")).text).toContain("notes.txt (changed since)");
  expect(read("notes.txt")).toBe("later work\n");
});

test("a typed yes to the question approves no pending card, and goes to no agent", async () => {
  const { telegram, agent, write, ask } = await atWork();
  await agent.type("Tidy the notes");
  await write("notes.txt", "gone\n");
  await ask("npm publish");
  const question = await telegram.ask("undo");
  expect((await telegram.ask("yes")).text).toContain("meant for another question, so nothing changed");
  expect((await telegram.ask("yes", { replyTo: question })).text).toContain("nothing changed");
  expect(agent.heard()).toEqual([]);
});

test("an undo at the command line is on record, and the agent hears of it with its next prompt", async () => {
  const { box, agent, write } = await atWork();
  await agent.type("Tidy the notes");
  await write("notes.txt", "gone\n");
  await agent.finish("Tidied.");
  await box.cli(["undo", "--yes"]);
  expect(await notices(box)).toMatch(/The command line undid the call/);
  expect((await agent.type("Go on")).hookSpecificOutput.additionalContext).toContain("the owner undid your call");
});

test("a joined machine undoes after its agent has gone, and otherwise the chat says what to run there", async () => {
  const { box, telegram, service, agent, write } = await atWork({ joined: true });
  await agent.type("Tidy the notes");
  await write("notes.txt", "gone\n");
  await agent.finish("Tidied.");
  const notice = await telegram.message(/Finished/);
  await agent.kill();
  await statesBecome(service, "gone");

  const question = await nextMessage(telegram, notice, "Undo");
  await telegram.tap(question, "Yes");
  await telegram.shows(question, /^✅ Undone.*on server/s);
  expect(readFileSync(join(box.project, "notes.txt"), "utf8")).toBe("my\nnotes\n");

  process.kill(runningCourier(box.home), "SIGKILL");
  await telegram.tap(notice, "Undo");
  const refusal = await until(
    "the refusal",
    () => telegram.messages.find(({ text }) => /Run this there/.test(text)),
    30_000,
  );
  expect(refusal.text).toMatch(/^server does not answer, so nothing was done\. Run this there.*\ntapgate undo \w+$/);
}, 60_000);
