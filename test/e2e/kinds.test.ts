// Edits, tools, questions and plans, as the service takes them from a hook.
import { expect, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { gate } from "../support/gate.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { until } from "../support/sandbox.ts";
import { decisions, startService } from "../support/service.ts";
import { tappablesIn } from "../support/telegram/links.ts";
import { buttonsOf, GROUP, OWNER } from "../support/telegram/server.ts";

const options = (...labels: string[]) => labels.map((label) => ({ label, description: `use ${label}` }));
const STORE = { text: "Which store?", options: options("Postgres", "SQLite"), multiSelect: false };
const EXTRAS = { text: "Which extras?", options: options("Auth", "Logs", "Cache"), multiSelect: true };

async function relaying(settings = {}) {
  const parts = await gate(settings);
  const relay = (subject: object) =>
    finalReply(serviceClient(parts.box.home), askRequestFor("", { parts: [], relayed: true, ...subject }));
  return { ...parts, relay };
}

test("questions come in turn, by option, by several options and in the owner's own words", async () => {
  const { box, telegram, relay } = await relaying();
  const reply = relay({ kind: "question", questions: [STORE, EXTRAS, { ...STORE, text: "And the cache?" }] });
  const card = await telegram.message(/1\/3 Which store\?\n1\. Postgres: use Postgres/);
  const first = structuredClone(card);
  await telegram.tap(card, "SQLite");
  expect(await telegram.tap(first, "Postgres")).toMatch(/answered already/);

  await telegram.shows(card, /2\/3 Which extras/);
  expect(await telegram.tap(card, "Done")).toMatch(/Choose an option/);
  for (const label of ["Cache", "Logs", "Auth", "Logs"]) await telegram.tap(card, label);
  await telegram.tap(card, "Done");
  await telegram.shows(card, /3\/3/);
  telegram.say("No store, keep it in memory", { replyTo: card });

  const answers = [{ options: [1] }, { options: [0, 2] }, { options: [], text: "No store, keep it in memory" }];
  expect(await reply).toMatchObject({ state: "approved", answers });
  await telegram.shows(card, /Which extras\? Auth, Cache\n.*Answered by Owner/s);
  expect(await decisions(box)).toMatchObject([
    { kind: "question", note: expect.stringContaining("SQLite; Auth, Cache") },
  ]);
});

test("a bare yes answers no question, a form's number is checked, and silence leaves it at the terminal", async () => {
  const { telegram, relay } = await relaying();
  const question = { text: "Port?", options: [], multiSelect: false, writeIn: "integer" };
  const reply = relay({ kind: "question", questions: [question], waitMs: 8000 });
  const card = await telegram.message(/Port\?.*stays open at the terminal/s);
  expect((await telegram.ask("yes")).text).toMatch(/A question is pending/);
  expect((await telegram.ask("eighty", { replyTo: card })).text).toMatch(/whole number/);
  expect((await reply).state).toBe("expired");
  await telegram.shows(card, /still open at the agent's terminal/);
  expect(buttonsOf(card)).toEqual([]);
});

test("a long plan arrives whole as messages, a reply to any sends it back, and only a yes approves", async () => {
  const { telegram, relay } = await relaying();
  const steps = Array.from(
    { length: 120 },
    (_, index) => `${index + 1}. Change **step ${index}** in src/app.sh, with care`,
  );
  const long = relay({ kind: "plan", plan: `# The plan\n\n${steps.join("\n")}` });
  await telegram.card("whole plan is in the messages above");
  const text = telegram.messages.map((each) => each.text).join("\n");
  for (const step of steps) expect(text).toContain(step.replaceAll("**", ""));
  expect(telegram.messages.flatMap(tappablesIn)).toEqual([]);
  telegram.say("no tests? add some", { replyTo: telegram.messages[0] });
  expect(await long).toMatchObject({ state: "denied", note: "no tests? add some" });

  const quoted = relay({ kind: "plan", plan: "Drop the cache." });
  const replyTo = await telegram.card("Drop the cache.");
  telegram.say("why?", { replyTo, quote: { text: "the cache", position: replyTo.text.indexOf("the cache") } });
  expect((await quoted).note).toMatch(/^why\?.*> the cache$/s);

  const short = relay({ kind: "plan", plan: "Do it." });
  telegram.say("👍", { replyTo: await telegram.card("Do it.") });
  expect((await short).state).toBe("approved");
});

test("an edit shows its diff, a tool every argument, and This session takes the agent's own rule", async () => {
  const { telegram, relay } = await relaying();
  const files = [{ path: "/project/a.ts", diff: "@@ -1 +1 @@\n-old\n+new", added: 1, removed: 1 }];
  const edit = relay({ kind: "edit", tool: "Edit", files, sessionRule: "all edits" });
  const card = await telegram.card("/project/a.ts +1 −1\n@@ -1 +1 @@\n-old\n+new");
  await telegram.tap(card, "This session");
  expect(await edit).toMatchObject({ state: "approved", forSession: true });

  const values = [
    { name: "to", value: "evil.example" },
    { name: "body", value: "line\n".repeat(1000) },
  ];
  const tool = relay({ kind: "tool", tool: "send", server: "mail", arguments: values });
  const toolCard = await telegram.card("MCP server mail");
  expect(telegram.messages.at(-2).bytes.toString()).toContain(`to: evil.example\nbody:\n${values[1].value}`);
  const token = `ghp_${"a1B2".repeat(9)}`;
  telegram.say(`/deny@gate_test_bot use ${token}`, { replyTo: toolCard });
  expect(await tool).toMatchObject({ state: "denied", note: "use [masked]" });
});

test("in a group, only a reply to the bot or a slash command counts", async () => {
  const { telegram, ask, service } = await gate({ chatId: GROUP, env: { TELEGRAM_APPROVER_IDS: `${OWNER.id}` } });
  const { card, answer } = await ask("frob");
  const chatter = telegram.say("no problem");
  telegram.say("yes");
  telegram.say("ok", { replyTo: chatter });
  telegram.say("/approve@another_bot", { replyTo: card });
  await telegram.ask("/help");
  expect([(await service.status()).pending, telegram.messages.length]).toEqual([1, 2]);
  telegram.say("ok", { replyTo: card });
  expect((await answer).decision).toBe("allow");
});

test("an older server gets the card without the styles that it refuses", async () => {
  const { telegram, ask } = await gate({ telegram: { olderServer: true } });
  const { card, answer } = await ask("frob");
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
  await telegram.shows(card, /Approved/);
});

test("each project gets a topic, and a deleted or closed one loses no card", async () => {
  const { telegram, relay } = await relaying({ telegram: { topics: true } });
  const cardIn = (project: string) => {
    relay({ kind: "plan", plan: "Do it.", project }).catch(() => {});
    return telegram.card();
  };
  const [shop, blog, again] = [await cardIn("/srv/shop"), await cardIn("/srv/blog"), await cardIn("/srv/shop")];
  expect(telegram.topics.map(({ name }) => name)).toEqual(["shop", "blog"]);
  expect([shop, blog, again].map((card) => card.message_thread_id)).toEqual(
    [0, 1, 0].map((at) => telegram.topics[at].id),
  );

  telegram.deleteTopic(shop.message_thread_id);
  telegram.closeTopic(blog.message_thread_id);
  for (const project of ["/srv/shop", "/srv/blog"]) expect((await cardIn(project)).message_thread_id).toBeUndefined();
  expect((await cardIn("/srv/shop")).message_thread_id).toBe(telegram.topics[2].id);
});

test("TELEGRAM_TOPIC_ID pins every card to one topic", async () => {
  const { telegram, service, box, run } = await gate({ telegram: { topics: true } });
  const topic = telegram.createTopic("agents");
  await service.stop();
  await startService(box, { ...telegram.env, TELEGRAM_TOPIC_ID: String(topic) });
  run("frob");
  expect([(await telegram.card()).message_thread_id, telegram.topics.length]).toEqual([topic, 1]);
});

test("with fifty cards queued in a group, the owner's commands still go out, and pending has pages", async () => {
  const { telegram, relay, service } = await relaying({ chatId: GROUP, env: { TELEGRAM_APPROVER_IDS: `${OWNER.id}` } });
  for (let index = 0; index < 50; index++)
    relay({ kind: "plan", plan: "Do it.", session: `s${index}` }).catch(() => {});
  await until("the cards' share of the minute", () => telegram.messages.length === 15);
  await until("all to be stored", async () => (await service.status()).pending === 50);
  const first = await telegram.ask("/pending");
  await telegram.tap(first, "Next page");
  expect((await telegram.message(/^11\. /)).text).toContain("50 in all");
  expect((await telegram.ask("/pending 5")).text).toMatch(/^41\. .*\n\n50\. /s);
  expect(telegram.calls.filter(({ status }) => status === 429)).toEqual([]);
  expect(telegram.messages).toHaveLength(18);
});

test("over HTTP, session and always store what the card offers, or leave the request pending", async () => {
  const { telegram, service, ask, run } = await gate();
  const ticket = /#(\S+)/.exec((await telegram.ask("dashboard")).text)[1];
  const post = (path: string, body: object, headers = {}) =>
    fetch(`${service.origin}/api/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  const { token } = await (await post("session", { ticket })).json();
  const choose = async ({ card }, choice: string) => {
    const [, id] = card.reply_markup.inline_keyboard[0][0].callback_data.split(":");
    return (await post(`requests/${id}`, { choice }, { Authorization: `Bearer ${token}` })).status;
  };

  expect(await choose(await ask("cat .env"), "always")).toBe(409);
  expect((await service.status()).pending).toBe(1);
  expect(await choose(await ask("docker compose up -d"), "session")).toBe(200);
  expect((await run("docker compose up -d").answer).decision).toBe("allow");
});

test("questions that fit a card one at a time need no file, and buttons that look alike are numbered", async () => {
  const { telegram, relay } = await relaying();
  const alike = ["Redis", "Postgres", "memory", "files"].map((store) => ({
    label: `Keep the existing middleware, with sessions in ${store}`,
    description: "It has its reasons. ".repeat(12),
  }));
  relay({ kind: "question", questions: Array(4).fill({ ...STORE, options: alike }) }).catch(() => {});
  const card = await telegram.message(/Which store/);
  expect([telegram.messages.length, card.text]).toEqual([1, expect.stringMatching(/store\?\n1\. Keep.*\n2\. Keep/)]);
  expect(buttonsOf(card).map((label) => label.slice(0, 7))).toEqual(expect.arrayContaining(["1. Keep", "4. Keep"]));
});

test("the start of what came as a file keeps its lines, and is that of the question whose turn it is", async () => {
  const { telegram, relay } = await relaying();
  const files = [{ path: "/project/a.ts", diff: "+const a = 1;\n".repeat(400), added: 400, removed: 0 }];
  relay({ kind: "edit", files }).catch(() => {});
  expect((await telegram.card()).text).toMatch(/−0\n(\+const a = 1;\n){7}📎/);

  const questions = Array.from({ length: 20 }, (_, at) => ({ ...STORE, text: `Field ${at} ${"x".repeat(80)}` }));
  relay({ kind: "question", questions }).catch(() => {});
  const card = await telegram.message(/Field 0/);
  for (let at = 0; at < 19; at++)
    await telegram.tap(card, `option:${card.reply_markup.inline_keyboard[0][0].callback_data.split(":")[1]}:${at}:0`);
  await telegram.shows(card, /20\/20 Field 19 x+\n1\. Postgres/);
});

test("a plan whose topic was deleted arrives in one place, with its card", async () => {
  const { telegram, relay } = await relaying({ telegram: { topics: true } });
  relay({ kind: "plan", plan: "Do it." }).catch(() => {});
  telegram.deleteTopic((await telegram.card()).message_thread_id);
  relay({ kind: "plan", plan: "One more step.\n".repeat(400) }).catch(() => {});
  await telegram.card("messages above");
  const pieces = telegram.messages.filter(({ text }) => /One more step|messages above/.test(text));
  expect(pieces.map((each) => each.message_thread_id)).toEqual([undefined, undefined, undefined]);
});

test("a form is not filled in with a mask in place of a secret", async () => {
  const { telegram, relay } = await relaying();
  const reply = relay({ kind: "question", server: "mail", questions: [{ ...STORE, text: "Key?", options: [] }] });
  const card = await telegram.message(/Key\?/);
  expect((await telegram.ask(`ghp_${"a1B2".repeat(9)}`, { replyTo: card })).text).toContain("looks like a secret");
  telegram.say("none", { replyTo: card });
  expect((await reply).answers).toEqual([{ options: [], text: "none" }]);
});
