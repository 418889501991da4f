import { expect, test } from "vitest";
import { readAnswer } from "../../src/channels/telegram/typed-answers.ts";
import { gate } from "../support/gate.ts";
import { decisions } from "../support/service.ts";
import { ANONYMOUS, COLLEAGUE, GROUP, OWNER, STRANGER } from "../support/telegram/server.ts";

const INSTALL = "npm install express";

test.each([
  ["yes", { choice: "approve" }],
  ["Y", { choice: "approve" }],
  ["APPROVE!", { choice: "approve" }],
  ["No.", { choice: "deny" }],
  ["n", { choice: "deny" }],
  ["deny", { choice: "deny" }],
  ["no, use pnpm", { choice: "deny", note: "use pnpm" }],
  ["No — not\nnow", { choice: "deny", note: "not\nnow" }],
  ["yes, but use pnpm", undefined],
  ["yes?", undefined],
  ["yesterday", undefined],
  ["nothing", undefined],
])("%j reads as %j", (text, expected) => {
  expect(readAnswer(text)).toEqual(expected);
});

test("a bare word settles the only request, and a reason reaches the agent", async () => {
  const { telegram, ask } = await gate();
  const first = await ask(INSTALL);
  telegram.say("Yes");
  expect((await first.answer).decision).toBe("allow");

  const second = await ask(INSTALL);
  telegram.say("no, use pnpm");
  expect(await second.answer).toMatchObject({ code: 2, reason: expect.stringContaining("use pnpm") });
  await telegram.shows(second.card, /Denied by Owner: use pnpm/);
  expect((await telegram.ask("yes")).text).toMatch(/No request is pending/);
});

test("with several pending, a bare word settles nothing and a reply settles its own card", async () => {
  const { telegram, ask, service } = await gate();
  const first = await ask("npm install left");
  const second = await ask("npm install right");
  expect((await telegram.ask("yes")).text).toMatch(/2 requests are pending/);

  telegram.say("y", { replyTo: second.card });
  expect((await second.answer).decision).toBe("allow");
  expect((await telegram.ask("yes", { replyTo: second.card })).text).toMatch(/nothing changed/);
  expect((await service.status()).pending).toBe(1);
  expect(first.child.exitCode).toBeNull();
});

test("a word typed before the card was sent does not settle it", async () => {
  const { telegram, ask, service } = await gate();
  const { card } = await ask(INSTALL);
  expect((await telegram.ask("yes", { date: card.date - 5 })).text).toMatch(/another request/);
  telegram.say("yes", { date: card.date, message_id: card.message_id - 1 });
  await telegram.caughtUp();
  expect((await service.status()).pending).toBe(1);
});

test("a reply to a message in another chat settles nothing", async () => {
  const { telegram, ask } = await gate();
  await ask(INSTALL);
  expect((await telegram.ask("yes", { external_reply: { origin: { type: "hidden_user" } } })).text).toMatch(
    /not a card/,
  );
});

test("a word typed while two were pending does not settle the one that is left", async () => {
  const { telegram, ask, service } = await gate();
  const first = await ask("npm install left");
  const second = await ask("npm install right");
  await telegram.ask("pending");
  await telegram.tap(second.card, "Deny");
  expect((await telegram.ask("yes", { date: second.card.date })).text).toMatch(/another request/);
  expect((await service.status()).pending).toBe(1);
  expect(first.child.exitCode).toBeNull();
});

test("a replayed word does nothing, even after a restart", async () => {
  const { telegram, ask, service, serve } = await gate();
  await ask("npm install left");
  const second = await ask("npm install right");
  await telegram.ask("yes");
  const replayed = telegram.state.history.at(-1);
  await telegram.tap(second.card, "Deny");
  await telegram.shows(second.card, /Denied/);
  await service.stop("SIGKILL");

  const restarted = await serve();
  telegram.replay(replayed);
  await telegram.caughtUp();
  expect((await restarted.status()).pending).toBe(1);
});

test("strangers, forwarded words and other chats are ignored", async () => {
  const { telegram, ask, service } = await gate();
  const { card } = await ask(INSTALL);
  telegram.say("yes", { from: STRANGER, chat: STRANGER.id });
  telegram.say("export", { from: STRANGER, chat: STRANGER.id });
  telegram.say("yes", { forward_origin: { type: "hidden_user" } });
  telegram.say("yes", { chat: GROUP, replyTo: card });
  telegram.say("stats", { chat: GROUP });
  await telegram.ask("help");
  expect((await service.status()).pending).toBe(1);
  expect(telegram.messages).toHaveLength(2);
});

test("in a group, any approver answers, the first of two racing wins, and nobody else counts", async () => {
  const env = { TELEGRAM_APPROVER_IDS: `${OWNER.id}, ${COLLEAGUE.id}, ${ANONYMOUS.from.id}` };
  const { box, telegram, ask } = await gate({ chatId: GROUP, env });
  const first = await ask("npm install left");
  telegram.say("yes", { from: STRANGER, replyTo: first.card });
  telegram.say("yes", { ...ANONYMOUS, replyTo: first.card });
  telegram.say("no", { from: COLLEAGUE, replyTo: first.card });
  expect((await first.answer).reason).toMatch(/Colleague.*denied/);

  const second = await ask("npm install right");
  const toasts = await Promise.all([
    telegram.tap(second.card, "Approve", COLLEAGUE),
    telegram.tap(second.card, "Deny"),
  ]);
  expect(toasts).toEqual(["Approved.", expect.stringMatching(/Already settled.*Approved by Colleague/)]);
  expect((await second.answer).decision).toBe("allow");
  expect(await decisions(box)).toMatchObject([{ outcome: "denied" }, { outcome: "approved", by: "Colleague" }]);

  const inTopic = telegram.say("/help", { is_topic_message: true });
  expect((await telegram.message(/Whatever your coding agents wait for/)).replyTo).toBe(inTopic.message_id);
  expect(await telegram.ask("/dashboard", { from: COLLEAGUE })).toMatchObject({ chat: { id: COLLEAGUE.id } });
});

test("a reply answers only the question that its writer can have read", async () => {
  const { telegram, run } = await gate();
  const questions = ["Add tests?", "Drop the old table?"].map((question) => ({
    question,
    options: [{ label: "Maybe" }],
  }));
  const { answer } = run("", {
    hook_event_name: "PermissionRequest",
    tool_name: "AskUserQuestion",
    tool_input: { questions },
  });
  const card = await telegram.message(/Add tests/);
  const first = structuredClone(card);
  telegram.say("yes", { replyTo: first });
  expect((await telegram.ask("yes please", { replyTo: first })).text).toContain("answered already");

  await telegram.shows(card, /Drop the old table/);
  const editedAgo = (seconds: number) => ({ replyTo: { ...card, edit_date: Math.floor(Date.now() / 1000) - seconds } });
  expect((await telegram.ask("yes, all of them", editedAgo(1))).text).toContain("answered already");
  telegram.say("no", editedAgo(5));
  expect((await answer).said.decision.updatedInput.answers).toEqual({
    "Add tests?": "yes",
    "Drop the old table?": "no",
  });
});

test("a form's limits hold, and an answer outside them is told why", async () => {
  const { telegram, run } = await gate();
  const properties = {
    count: { type: "integer", minimum: 1, maximum: 10 },
    zones: { type: "array", items: { enum: ["east", "west"] }, maxItems: 1 },
  };
  const form = { mcp_server_name: "fleet", message: "Scale up", requested_schema: { properties, required: ["count"] } };
  const { answer } = run("", { hook_event_name: "Elicitation", ...form });
  const card = await telegram.message(/Scale up/);
  expect((await telegram.ask("500", { replyTo: card })).text).toContain("takes at least 1, at most 10.");
  telegram.say("10", { replyTo: card });
  await telegram.shows(card, /zones \(at most 1 option\)/);
  for (const zone of ["east", "west"]) await telegram.tap(card, zone);
  expect(await telegram.tap(card, "Done")).toContain("takes at most 1 option.");
  for (const label of ["east", "Done"]) await telegram.tap(card, label);
  expect((await answer).said.content).toEqual({ count: 10, zones: ["west"] });
});
