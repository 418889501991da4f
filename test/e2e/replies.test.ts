// Replies that are more than words: files, quotes, edits and voice notes.

import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { removeOldSentFiles } from "../../src/wire/courier/sent-files.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { freePort } from "../support/ports.ts";
import { until } from "../support/sandbox.ts";
import { startSession } from "../support/sessions.ts";
import { Refused } from "../support/telegram/rules.ts";
import { STRANGER, TOKEN } from "../support/telegram/server.ts";

const LIMIT = 10 * 1024 * 1024;

/** A session that has finished, and its notice. */
async function finished({ joined = false } = {}) {
  const whole = await gate({ config: { deskGraceSeconds: 0.2 }, env: { TAPGATE_PORT: String(await freePort()) } });
  const { box } = joined ? await joinMachine(whole.box, whole.service.origin, "server") : whole;
  onTestFinished(() => removeOldSentFiles(box.home, Infinity));
  const agent = await startSession(box);
  await agent.finish("Shall I use blue or green?");
  const notice = await whole.telegram.message(/blue or green/);
  const reply = (text, more = {}) => whole.telegram.ask(text, { replyTo: notice, ...more });
  const heard = (index = 0) => until("the agent to hear it", () => agent.heard()[index]);
  const sentPath = async () => /\/\S+$/.exec(await heard())[0];
  const read = async (file_path) => (await agent.tool("Read", { file_path })).hookSpecificOutput?.permissionDecision;
  return { ...whole, box, agent, notice, reply, heard, sentPath, read, attach: whole.telegram.attach };
}

test("a photo reaches the agent as a private file that it may read, with its caption and quote", async () => {
  const { box, agent, notice, reply, attach, heard, sentPath, read } = await finished();
  const bytes = randomBytes(5000);
  const quote = { text: "blue", position: notice.text.indexOf("blue"), is_manual: true };
  const answer = await reply(undefined, { ...attach.photo(bytes), caption: "Like this", quote });
  expect(answer).toMatchObject({ text: expect.stringMatching(/^Delivered/), silent: true });
  expect(await heard()).toMatch(/Like this\n.*\n> blue\n.*photo\.jpg$/s);

  const path = await sentPath();
  expect(readFileSync(path)).toEqual(bytes);
  expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(path.startsWith(box.userHome)).toBe(false);
  expect(await read(path)).toBe("allow");
  expect(await agent.tool("SendFile", { files: [path] })).not.toHaveProperty("hookSpecificOutput.permissionDecision");

  await reply("not that", { quote });
  expect(await heard(1)).toMatch(/not that\n.*\n> blue$/s);
});

test("a document of the largest size reaches a joined machine under a safe name, and a larger one is refused", async () => {
  const { box, agent, reply, attach, sentPath, read } = await finished({ joined: true });
  const bytes = randomBytes(LIMIT);
  expect((await reply(undefined, attach.document("../-Q3 $(report)\u202e.pdf", bytes))).text).toMatch(/^Delivered/);
  const path = await sentPath();
  expect(basename(path)).toBe("Q3___report__.pdf");
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect([existsSync(box.home.sentFiles), await read(path)]).toEqual([true, "allow"]);

  const { document } = attach.document("big.zip", Buffer.alloc(LIMIT + 1));
  for (const file_size of [LIMIT + 1, undefined]) {
    expect((await reply(undefined, { document: { ...document, file_size } })).text).toMatch(/^Not delivered.*10 MB/);
  }
  expect(agent.heard()).toHaveLength(1);
});

test("a download that fails says so aloud, delivers nothing and shows the token nowhere", async () => {
  const { box, telegram, service, agent, reply, attach } = await finished();
  for (const [method, fault] of [
    ["getFile", "drop"],
    ["download", "drop"],
    ["download", new Refused(404, "Gone")],
  ]) {
    telegram.fail(method, fault, 1);
    const answer = await reply(undefined, { ...attach.photo(randomBytes(9)), caption: "Look" });
    expect(answer).toMatchObject({ text: expect.stringMatching(/^Not delivered: the file could not/), silent: false });
  }
  expect(agent.heard()).toEqual([]);
  const secret = TOKEN.split(":")[1];
  expect(JSON.stringify([telegram.messages, await service.stop()])).not.toContain(secret);
  expect(spawnSync("grep", ["-rlF", secret, box.home.dir]).status).toBe(1);
});

test("an edit, a voice note and a file that is for no session each get an honest answer, and change nothing", async () => {
  const { telegram, agent, notice, reply, attach, ask, service } = await finished();
  const photo = attach.photo(randomBytes(9));
  telegram.say(undefined, { ...photo, replyTo: notice, from: STRANGER });
  expect((await reply(undefined, attach.voice())).text).toMatch(/^I cannot listen/);
  expect((await telegram.ask(undefined, { location: { latitude: 1, longitude: 2 } })).text).toMatch(/^I take only/);

  const { card } = await ask("frobnicate");
  expect((await reply(undefined, { ...photo, caption: "yes", replyTo: card })).text).toMatch(/^Nothing changed.*10 MB/);
  telegram.edit(telegram.say("maybe", { replyTo: card }), "yes");
  await telegram.message(/^An edit changes nothing/);
  expect([(await service.status()).pending, agent.heard()]).toEqual([1, []]);
  expect(telegram.calls.map(({ method }) => method)).not.toContain("getFile");
});
