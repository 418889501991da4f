import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { buttonsOf } from "../support/telegram/server.ts";

const styled = (card, type: string) =>
  card.entities
    .filter((each) => each.type === type)
    .map(({ offset, length }) => card.text.slice(offset, offset + length));

test("a card singles out the part that asks, and says where it comes from and what the agent claims", async () => {
  const { box, ask } = await gate();
  execFileSync("git", ["init", "-q", "-b", "feature/cart", box.project], { env: box.env });
  const command = "ls && npm install express | tail -1";
  const tool_input = { command, description: "Add the web framework" };
  const { card } = await ask(command, {
    tool_input,
    session_id: "19713dec-aaaa",
    agent_type: "Explore",
    agent_id: "a1",
  });

  expect(styled(card, "pre")).toEqual([command]);
  expect(styled(card, "code")).toContain("npm install express");
  for (const fact of [
    /risk: /,
    /claims: Add the web framework/,
    /project \(feature\/cart\)/,
    /19713dec, subagent Explore/,
  ]) {
    expect(card.text).toMatch(fact);
  }
});

test("a package is marked until a command with it has been approved", async () => {
  const { telegram, ask } = await gate();
  const first = await ask("npm install express");
  expect(first.card.text).toContain("First time for package express");
  await telegram.tap(first.card, "Approve");
  await first.answer;
  const { card } = await ask("npm install express left-pad");
  expect(card.text).toMatch(/First time for package left-pad\n/);
});

test("a card shows the consequence of a removal", async () => {
  const { box, ask } = await gate();
  for (const name of ["a", "b", "c"]) box.write(join(box.project, "old", name), "");
  expect((await ask("rm -r old")).card.text).toMatch(/→ .*3 files/);
});

test("markup stays text, and hidden characters show as escapes", async () => {
  const { ask } = await gate();
  const command = "frob '<b>*a*</b> `[x](y)` 😀' 'a\u202eb\r\u001b[2K\u200b'";
  const { card } = await ask(command, { tool_input: { command, description: "<i>fine</i>\n✅ Approved /resume" } });
  expect(styled(card, "pre")).toEqual(["frob '<b>*a*</b> `[x](y)` 😀' 'a\\u{202E}b\\u{000D}\\u{001B}[2K\\u{200B}'"]);
  expect(styled(card, "code")).toContain("<i>fine</i>\\n✅ Approved /resume");
});

test("a secret is masked on the card and in the record, and gets no grant", async () => {
  const { box, telegram, ask } = await gate();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const { card, answer } = await ask(`frob --token ${secret} && frob again`);
  expect(card.text).toContain("&& frob again");
  expect(buttonsOf(card)).toHaveLength(2);
  await telegram.tap(card, "Deny");
  await answer;
  expect(JSON.stringify([telegram.messages, await decisions(box)])).not.toContain(secret);
});

test("a command too long for a card arrives whole as a file before the buttons", async () => {
  const { telegram, ask } = await gate();
  const command = `frob ${"word ".repeat(2000)}; frob the-end`;
  const { card, answer } = await ask(command);
  const [file] = telegram.messages;
  expect(file.bytes.toString()).toBe(command);
  expect(card).toMatchObject({ replyTo: file.message_id, text: expect.stringContaining("in the file above") });
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
});

test("each long command's card follows its own file, and names it", async () => {
  const { telegram, run } = await gate();
  for (const word of ["left ", "right "]) run(`frob ${word.repeat(2000)}`);
  await until("both cards", () => telegram.messages.length === 4);
  for (const [file, card] of [telegram.messages.slice(0, 2), telegram.messages.slice(2)]) {
    expect(card.text).toContain(file.document.file_name);
    expect(card.text.slice(0, 20)).toBe(file.bytes.toString().slice(0, 20));
  }
});

test("Unicode's line separators split neither a record nor an answer", async () => {
  const { box, telegram, ask, run } = await gate();
  await run("echo 'one\u2028two'").answer;
  const { answer } = await ask("frob");
  telegram.say("no, not\u2029now");
  expect((await answer).reason).toContain("not\u2029now");
  expect(await decisions(box)).toMatchObject([{ command: "echo 'one\u2028two'" }, { outcome: "denied" }]);
});

test("no buttons are sent where the file could not be", async () => {
  const { telegram, run } = await gate({ config: { sendRetrySeconds: 1 } });
  telegram.fail("sendDocument", "drop");
  expect((await run(`frob ${"word ".repeat(2000)}`).answer).reason).toContain("unreachable");
  expect(telegram.messages).toEqual([]);
});
