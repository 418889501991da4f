// Seeing what changed from the phone.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { bashPayload, startHook } from "../support/service.ts";
import { buttonsOf } from "../support/telegram/server.ts";
import { sh } from "../undo/model/project.ts";
import { atWork, nextMessage } from "./at-work.ts";

test.each([false, true])(
  "a short diff is shown in the chat, and a long one comes as a page (joined: %s)",
  async (joined) => {
    const { telegram, agent, write } = await atWork({ joined });
    await agent.type("Tidy the notes");
    await write("notes.txt", "my\nlist\n");
    await agent.finish("Tidied.");
    const notice = await telegram.message(/Finished/);
    const short = await nextMessage(telegram, notice, "Diff");
    expect(short.text).toMatch(
      /^📝 The turn of .*: Tidy the notes\n1 file, \+1 −1\nnotes.txt \+1 −1\n@@.*\n my\n-notes\n\+list\n/,
    );
    expect(short.entities).toContainEqual(expect.objectContaining({ type: "pre", language: "diff" }));

    await agent.type("Write it out");
    await write("long.txt", "<b>line</b>\n".repeat(200));
    const long = await telegram.ask("diff", { replyTo: notice });
    expect(long.caption).toMatch(/Write it out\n1 file, \+200\nlong.txt \+200 \(new\)$/);
    expect(long.bytes.toString()).toContain("<i>200 +</i>&lt;b&gt;line");
    expect(agent.heard()).toEqual([]);
  },
);

test("a diff masks what only the agent's environment holds, and what .env held before the turn", async () => {
  const [exported, old] = [["plum", "Tart", "7193x"].join(""), ["pear", "Flan", "2846y"].join("")];
  const { box } = await atWork();
  sh(box, `echo .env >> .gitignore; echo DB_PASSWORD=${old} > .env; echo 'open("${old}")' > db.js`);
  const send = (hook_event_name: string, more: object) => {
    const payload = { hook_event_name, session_id: "other", cwd: box.project, ...more };
    return startHook(box, payload, [], { env: { SHOP_PASSWORD: exported } }).answer;
  };
  await send("UserPromptSubmit", { prompt: "Rotate it" });
  sh(box, `echo DB_PASSWORD= > .env; echo 'open("${exported}")' > db.js`);
  await send("Stop", { last_assistant_message: "Done." });

  const { stdout } = await box.cli(["diff"]);
  expect(stdout).toContain('-open("[masked]")\n+open("[masked]")');
  expect(stdout).not.toContain(old);
  expect(readdirSync(join(box.home.undo, "secret-hashes")).join()).not.toMatch(/plum|pear/);
});

test("a push whose content cannot be told says so, and has no Diff", async () => {
  const { ask } = await atWork();
  const { card } = await ask("git push --tags");
  expect(card.text).toContain("📝 No diff: tapgate cannot tell what this would send");
  expect(buttonsOf(card).join()).not.toContain("Diff");
});

test("the card of a push lists what would be sent, and Diff shows that without answering it", async () => {
  const { box, telegram, ask } = await atWork();
  sh(
    box,
    'git init -q --bare .git/far; git remote add origin "$PWD/.git/far"; git push -q origin main; echo 41 >> app.js; git commit -qam two',
  );
  const { card, answer } = await ask("git push origin main");
  expect(card.text).toContain("📝 1 file, +1\n  app.js +1\n");
  sh(box, "echo 42 >> app.js");
  expect((await nextMessage(telegram, card, "Diff")).text).toMatch(/^📝 git push origin main\n.* 40\n\+41\n🤖/s);
  await telegram.tap(card, "Deny");
  expect((await answer).decision).toBe("deny");
});

test("no name or line of a file leaves a machine whose relay leaves out turns", async () => {
  const { box, telegram, agent, write } = await atWork({ joined: true });
  box.configure({ relay: ["prompts", "replies"] });
  await agent.type("Tidy the notes");
  await write("notes.txt", "gone\n");
  await agent.finish("Tidied.");
  startHook(box, bashPayload(box, "git add . && git commit -m x"));
  expect(buttonsOf(await telegram.card()).join()).not.toContain("Diff");
  await until("the turn's end", async () => /waiting/.test((await telegram.ask("sessions")).text));
  expect((await telegram.ask("diff")).text).toBe("Diffs are switched off by that machine's relay setting.");
  expect(telegram.messages.filter(({ text }) => text.includes("notes"))).toEqual([]);
});
