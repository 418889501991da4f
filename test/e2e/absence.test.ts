// While the owner sleeps, and what they find in the morning.
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { startSession, statesBecome } from "../support/sessions.ts";
import { buttonsOf } from "../support/telegram/server.ts";
import { sh } from "../undo/model/project.ts";
import { atWork, nextMessage } from "./at-work.ts";

const UP = "docker compose up";
const BRIEFLY = ["--max-wait", "2"];

/** A session at work, one of whose cards has expired unseen. */
async function asleep() {
  const whole = await gate({ config: { deskGraceSeconds: 0.2 } });
  const agent = await startSession(whole.box);
  await agent.type("Add a dark theme");
  const { card } = await whole.ask(UP, {}, BRIEFLY);
  await whole.telegram.shows(card, /expired/);
  return { ...whole, agent, card };
}

test("the wait is spent once: later asks are blocked at once, each with one silent card, also after a restart", async () => {
  const { telegram, service, serve, run, ask } = await asleep();
  const blocked = await run("npm install express").answer;
  expect([blocked.decision, blocked.reason]).toEqual(["deny", expect.stringMatching(/owner is away.*Carry on/)]);
  const card = await telegram.message(/^npm install express.*Not run/s);
  expect([card.silent, buttonsOf(card)]).toEqual([true, ["⏰ Late approval: allow one retry"]]);

  await service.stop();
  await serve();
  for (const command of ["npm install express", UP]) expect((await run(command).answer).decision).toBe("deny");
  expect((await ask("npm install left-pad", { session_id: "another" })).card.silent).toBe(false);
  expect(telegram.messages.filter(({ text }) => /^(npm install express|docker)/.test(text))).toHaveLength(2);

  const digest = await telegram.ask("good morning");
  expect(digest.text).toMatch(/^🌅.*1\. npm install left-pad.*2\. ⌛ docker compose up.*3\. ⌛ npm install express/s);
  await telegram.tap(await nextMessage(telegram, digest, "Show 3"), "Late approval");
  expect((await run("npm install express").answer).decision).toBe("allow");
  expect((await telegram.ask("pending")).text).toMatch(/^1\. npm install left-pad.*2\. ⌛ docker[^⌛]*$/s);
});

test("a headless, relayed or scheduled prompt is no sign of the owner, and a typed one is", async () => {
  const { box, telegram, agent, run, ask } = await asleep();
  await (await startSession(box, { session: "script", headless: true })).type("Run the nightly job");
  await agent.finish("Blocked.");
  await agent.send("UserPromptSubmit", { prompt: "Check on the build" });
  expect((await run("npm install express").answer).reason).toContain("owner is away");
  await agent.type("I am back");
  expect((await ask("npm install express")).card.silent).toBe(false);
  expect((await telegram.ask("hello")).text.match(/npm install express/g)).toHaveLength(1);
});

test("a press of Diff on the dashboard is a sign of the owner", async () => {
  const { telegram, service, run, ask } = await gate();
  const post = (path, body, token = "") =>
    fetch(`${service.origin}/api/${path}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
  const ticket = /#(\S+)/.exec((await telegram.ask("dashboard")).text)[1];
  const { token } = await (await post("session", { ticket })).json();
  await telegram.shows((await ask(UP, {}, BRIEFLY)).card, /expired/);
  expect((await run("npm install lodash").answer).reason).toContain("owner is away");
  await post("work/diff-call", { subject: "long-gone" }, token);
  expect((await ask("npm install express")).card.silent).toBe(false);
});

test("a grant works during an absence, and a card that the owner passed over starts none", async () => {
  const { telegram, run, ask } = await gate();
  const passedOver = await ask("npm install express", {}, ["--max-wait", "4"]);
  await telegram.tap((await ask(UP)).card, "This session");
  await telegram.shows(passedOver.card, /expired/);
  await telegram.shows((await ask("npm install left-pad", {}, BRIEFLY)).card, /expired/);
  expect((await run("npm install lodash").answer).reason).toContain("owner is away");
  expect((await run(UP).answer).decision).toBe("allow");
});

test("a turn that leaves requests says so, and one digest tells what finished, failed and waits", async () => {
  const { box, telegram, service, agent } = await asleep();
  await agent.finish("All but the containers.");
  const notice = await telegram.message(/^⏸ Done but for 1 request to approve: Add a dark theme\n⌛ docker compose up/);
  expect(buttonsOf(notice)).toEqual(["⌛ Show"]);
  const other = await startSession(box, { session: "session-2", headless: true });
  await other.type("Fix the tests");
  await other.send("StopFailure", { error: "server_error", last_assistant_message: "Overloaded" });
  await statesBecome(service, "failed", "finished");
  await telegram.message(/Failed/);

  const digest = await telegram.ask("hello");
  expect(digest.text).toMatch(/Waiting for you\n1\. ⌛ docker.*Failed\n2\. Fix the tests.*Finished\n3\. Add a dark/s);
  expect((await telegram.ask("hello")).text).toMatch(/^Nothing changed/);
});

test("a late approval of a push does not send a commit that was made after its card", async () => {
  const { box, telegram, ask } = await atWork();
  sh(box, 'git init -q --bare .git/far; git remote add origin "$PWD/.git/far"');
  const { card } = await ask("git push origin main", {}, BRIEFLY);
  await telegram.shows(card, /expired/);
  sh(box, "echo 41 >> app.js; git commit -qam two");
  await telegram.tap(card, "Late approval");
  expect((await ask("git push origin main")).card.text).toMatch(/Changed since the card.*Sends 2 commits/s);
});

test.each([false, true])("`sessions` shows the current call, and Open the last few (joined: %s)", async (joined) => {
  const { box, telegram, agent } = await atWork({ joined });
  const password = ["hunter", "2-Xk9q"].join("");
  const call = (command: string, tool_use_id: string) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id });
  await agent.type("Look around");
  await agent.finish("Where shall I look?");
  await agent.type("Everywhere");
  await agent.send("PreToolUse", call("ls missing", "1"));
  await agent.send("PostToolUseFailure", call("ls missing", "1"));
  await agent.send("PreToolUse", call(`echo PASSWORD=${password}`, "2"));
  const listing = (fits) =>
    until("the list", async () => {
      const list = await telegram.ask("sessions");
      return fits(list.text) && list;
    });
  const list = await listing((text) => /▶️ echo PASSWORD=\S+ \(\d+ s\)/.test(text));
  const { text } = await nextMessage(telegram, list, "Open 1");
  expect(text).toMatch(/✖️ ls missing failed \d+ s ago\n▶️ echo .* for \d+ s\nLast message:\nWhere shall I look\?/);
  expect(list.text + text).not.toContain(password);

  box.configure({ relay: ["prompts"] });
  await agent.type("And quietly");
  await agent.send("PreToolUse", call("ls secretly", "3"));
  const muted = await listing((text) => !text.includes("▶️"));
  expect((await nextMessage(telegram, muted, "Open 1")).text).not.toContain("ls ");
  await agent.send("SessionEnd");
  expect((await listing((text) => text.includes("gone"))).text).not.toMatch(/reply/i);
});
