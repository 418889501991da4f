import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { recordCommands } from "../../../src/service/commands/record.ts";
import { plainText } from "../../../src/service/view/blocks.ts";
import { readSpool } from "../../../src/store/record/spool-reader.ts";
import { appendToSpool } from "../../../src/wire/spool.ts";
import { openLog } from "../../store/record/open-log.ts";
import { decision } from "../../store/record/samples.ts";
import { onPhone } from "../../support/phone.ts";

async function chat(events, uploadLimit) {
  const { home, log } = await openLog();
  for (const event of events) appendToSpool(home, event);
  const currentLog = () => readSpool(home, log).then(() => log);
  const { commands, actions } = recordCommands({ home, currentLog, grants: () => [] }, uploadLimit);
  return async (name, argument = "") => {
    const reply = await commands.find((command) => command.name === name).run(argument, { by: "owner" });
    const older = async ({ buttons }) => buttons && (await actions.older(buttons[0][0].subject)).send;
    return { ...reply, text: plainText(reply.blocks ?? []), older };
  };
}

test("history finds commands by their text, and fits one message however long they are", async () => {
  const long = "😀".repeat(3000);
  const filler = Array.from({ length: 30 }, () => decision({ command: long, rule: long, project: long }));
  const send = await chat([decision({ command: "git push\u202E", at: 1, outcome: "blocked" }), ...filler]);
  expect((await send("history", "PUSH")).text).toMatch(/^⛔ git push\\u\{202E\}\nblocked \(read-only\) · shop/);
  expect((await send("history")).text.length).toBeLessThan(4096);
  expect((await send("history", "nothing")).text).toBe('No command on record holds "nothing".');
});

test("history fits a phone's screen, spells no line break, and Older leads through all the rest", async () => {
  const commandOf = (index) => `echo step${index}\r\n${"and some more ".repeat(index)}`;
  const steps = Array.from({ length: 23 }, (_, index) => decision({ command: commandOf(index), at: 1000 - index }));
  const send = await chat([...steps, decision({ command: "pwd", at: 990 })]);
  const first = await send("history", "echo");
  const pages = [];
  for (let page = first; page; page = await first.older(page)) pages.push(plainText(page.blocks));
  expect(Math.max(...pages.map((page) => onPhone(page).length))).toBeLessThanOrEqual(20);
  expect(pages.join().match(/step\d+|pwd|\\/g)).toEqual(steps.map((_, index) => `step${index}`));
});

test("export sends the archive or the CSV, and explains any other word", async () => {
  const send = await chat([decision({ command: "pwd" })]);
  expect(readFileSync((await send("export", "CSV")).documentPath, "utf8")).toContain('"pwd"');
  expect((await send("export")).documentPath).toMatch(/\.tar\.gz$/);
  await expect(send("export", "pdf")).rejects.toThrow("export csv");
});

test("an export that is too large to send is kept, and the reply says where", async () => {
  const send = await chat([decision()], 100);
  expect(existsSync((await send("export")).text.split("It is at ")[1])).toBe(true);
});
