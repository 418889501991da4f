import { existsSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { deliverMessage } from "../../../src/wire/courier/deliver.ts";
import { isSentFile, keepSentFile, removeOldSentFiles } from "../../../src/wire/courier/sent-files.ts";
import { sandbox } from "../../support/fixtures.ts";

function sent(name = "a.txt") {
  const box = sandbox();
  onTestFinished(() => removeOldSentFiles(box.home, Infinity));
  return { ...box, path: keepSentFile(box.home, { name, base64: "aGk=" }) };
}

test.each([
  ["", "file"],
  ["..", "file"],
  ["../../.bashrc", "bashrc"],
  ["--help me\n.txt", "help_me_.txt"],
  ["Résumé 履歴.pdf", "Résumé_履歴.pdf"],
  [`${"𠮷".repeat(300)}.png`, `${"𠮷".repeat(51)}.png`],
])("the name %j becomes one harmless word", (name, safe) => {
  expect(basename(sent(name).path)).toBe(safe);
});

test("only the file as it was sent counts: no neighbour, no other home's, nothing changed or linked in", async () => {
  const { home, path, project } = sent();
  const neighbour = join(dirname(path), "b.txt");
  writeFileSync(neighbour, "");
  expect([path, neighbour, sent().path].map((each) => isSentFile(home, each))).toEqual([true, false, false]);

  const linked = sent();
  writeFileSync(join(project, "older"), "");
  symlinkSync(join(project, "older"), `${linked.path}.link`);
  renameSync(`${linked.path}.link`, linked.path);
  await sleep(30);
  writeFileSync(path, "changed");
  expect([isSentFile(home, path), isSentFile(linked.home, linked.path)]).toEqual([false, false]);
});

test("a file goes after a week, with its folder and its note", () => {
  const { home, path } = sent();
  removeOldSentFiles(home, Date.now() + 6 * 86_400_000);
  expect(existsSync(path)).toBe(true);
  removeOldSentFiles(home, Date.now() + 8 * 86_400_000);
  expect([existsSync(dirname(path)), readdirSync(home.sentFiles)]).toEqual([false, []]);
});

test("a file for a session that cannot take it is not kept", async () => {
  const { home } = sandbox();
  expect(await deliverMessage(home, "unknown", "", { name: "a", base64: "" })).toBe("no-inbox");
  expect(existsSync(home.sentFiles)).toBe(false);
});
