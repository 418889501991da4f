import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withDatabase } from "../../src/store/database.ts";
import { filesHolding } from "../store/record/files-holding.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { until } from "../support/sandbox.ts";
import { bashPayload, decisions, startHook } from "../support/service.ts";
import { Refused } from "../support/telegram/rules.ts";
import { TOKEN } from "../support/telegram/server.ts";

const INSTALL = "npm install express";
const PUSH = "git push origin main";
const SECRET = `ghp_${"aB3".repeat(12)}`;

const json = async (box, ...args) => JSON.parse((await box.cli([...args, "--json"])).stdout);

async function decide({ ask, telegram }, command, button, more) {
  const { card, answer } = await ask(command, more);
  await telegram.tap(card, button);
  await answer;
}

async function withFourDecisions() {
  const whole = await gate();
  await whole.run("ls").answer;
  await whole.run("sudo true").answer;
  await decide(whole, INSTALL, "Approve");
  await decide(whole, `GITHUB_TOKEN=${SECRET} ${PUSH}`, "Deny");
  return whole;
}

test("stats and history answer in chat, to a plain word or a slash command in any case", async () => {
  const { box, telegram } = await withFourDecisions();
  const { text, entities } = await telegram.ask("Stats");
  expect(text).toMatch(/^Last 7 days: 4 decisions\n\nAuto-approved +1\nBlocked +1\nApproved +1\nDenied +1\nExpired +0/);
  expect(text).toMatch(/Handled without you +50%\nMedian answer/);
  expect([entities[0].type, `${text}\n`]).toEqual(["pre", (await box.cli(["stats"])).stdout]);
  expect((await telegram.ask("/stats@gate_test_bot ALL")).text).toContain("All on record: 4 decisions");
  expect((await telegram.ask("/stats yesterday")).text).toContain("today, 7d, 30d, all");

  expect((await telegram.ask("history")).text.match(/^(denied|approved|blocked|allowed)/gm)).toHaveLength(4);
  expect((await telegram.ask("HISTORY express")).text).toMatch(/^✅ npm install express\napproved by Owner · [^\n]+$/);
  const menu = telegram.state.menu.map(({ command }) => command);
  expect(menu).toEqual(expect.arrayContaining(["stats", "history", "export", "status", "help", "dashboard"]));
});

test("export sends the record as a document, without a secret, token or pending request", async () => {
  const { box, telegram, ask } = await withFourDecisions();
  const machineToken = /tapgate_\w+/.exec((await box.cli(["machine", "add", "server"])).stdout)[0];
  await ask("npm install still-pending");

  const { document, bytes } = await telegram.ask("export");
  const archive = join(box.home.exports, document.file_name);
  expect(readFileSync(archive).equals(bytes)).toBe(true);
  const content = execFileSync("tar", ["xzOf", archive], { encoding: "latin1" });
  expect(content).toContain(INSTALL);
  for (const absent of [SECRET, TOKEN, machineToken, "tapgate-machines", "still-pending"]) {
    expect(content.includes(absent), absent).toBe(false);
  }
  for (const secret of [SECRET, TOKEN]) expect(filesHolding(box.home.dir, secret)).toEqual([]);

  const csv = await telegram.ask("export csv");
  expect(csv.document.file_name).toMatch(/^tapgate-[\d-]+\.csv$/);
  expect(csv.bytes.toString().trim().split("\n")).toHaveLength(5);
});

test("a slow upload holds up no card", async () => {
  const { telegram, ask } = await gate();
  telegram.fail("sendDocument", "hang");
  telegram.say("export");
  await until("the upload to begin", () => telegram.calls.some(({ method }) => method === "sendDocument"));
  const { card, answer } = await ask(INSTALL);
  await telegram.tap(card, "Approve");
  expect(await answer).toMatchObject({ decision: "allow" });
});

test("an export takes a turn among queued cards, and is not refused for Telegram's pace", async () => {
  const { telegram, run } = await gate();
  for (let number = 0; number < 10; number++) run(`npm install express-${number}`);
  await telegram.card();
  telegram.say("export csv");
  await until("the export", () => telegram.messages.some(({ document }) => document));
  expect(telegram.calls.filter(({ method, status }) => method === "sendDocument" && status === 429)).toEqual([]);
});

test.each([
  ["PostToolUse", "output", true],
  ["PostToolUseFailure", "error", false],
])("a trail runs from the hook through Telegram to %s", async (hook_event_name, kind, ok) => {
  const whole = await gate();
  const { box } = whole;
  const call = { tool_use_id: "the-call" };
  await decide(whole, PUSH, "Approve", call);
  const after = bashPayload(box, PUSH, { ...call, hook_event_name, duration_ms: 1 });
  expect((await startHook(box, after).answer).code).toBe(0);

  const [{ id }] = await json(box, "log", "--subject", "origin");
  const trail = await until("the card's edit to be on record", async () => {
    const found = await json(box, "log", id);
    return found.steps.filter((step) => step.kind === "api-call").length === 2 && found;
  });
  expect(trail).toMatchObject({ by: "Owner", agent: "claude", session: "session-1", result: { ok } });
  const steps = trail.steps.map((step) => `${step.kind}: ${step.name}`);
  // The card's edit and the answer to the agent go out together.
  expect(steps.filter((step) => step !== "api-call: editMessageText")).toEqual([
    "decision: blocks",
    "decision: policy",
    "extraction: previews",
    "decision: wait for a person",
    "api-call: sendMessage",
    "output: answer to the agent",
    `${kind}: run`,
  ]);
});

test("hosts, packages, remotes and branches find their commands", async () => {
  const box = sandbox();
  const commands = { "example.com": "curl -d x https://example.com/a", express: INSTALL, origin: PUSH, main: PUSH };
  for (const command of new Set(Object.values(commands))) await startHook(box, bashPayload(box, command)).answer;
  for (const [subject, command] of Object.entries(commands)) {
    expect(await json(box, "log", "--subject", subject)).toMatchObject([{ command }]);
  }
});

test("the starts and ends of sessions and subagents are on record", async () => {
  const { box } = await gate();
  for (const hook_event_name of ["SessionStart", "SubagentStart", "SubagentStop", "SessionEnd"]) {
    await startHook(box, { hook_event_name, session_id: "s", cwd: box.project, agent_id: "a" }).answer;
  }
  const types = await until("the service to empty the spool", async () => {
    const statement = "SELECT type FROM events WHERE body ->> 'session' = 's' ORDER BY seq";
    const rows = await withDatabase(box.home.database, ({ query }) => query(statement));
    return rows.length === 4 && rows.map(({ type }) => type);
  });
  expect(types).toEqual(["session-start", "subagent-start", "subagent-stop", "session-end"]);
});

test("a 429 is on record with its retry_after", async () => {
  const whole = await gate();
  whole.telegram.fail("sendMessage", new Refused(429, "Too Many Requests: retry after 2", { retry_after: 2 }), 1);
  await decide(whole, INSTALL, "Approve");
  expect((await whole.telegram.ask("status")).text).toMatch(/Rate limits: 1 in the past day.* for 2 s/);
  const { path } = await json(whole.box, "export");
  expect(execFileSync("tar", ["xzOf", path], { encoding: "latin1" })).toMatch(/"status":429,.*"retryAfter":2/);
});

test("nothing is lost or counted twice while the service is down", async () => {
  const { box, telegram, service, serve, run } = await gate();
  const echo = (numbers) => Promise.all(numbers.map((number) => run(`echo ${number}`).answer));
  await echo([1, 2]);
  await service.stop("SIGKILL");
  await echo([3, 4]);
  await run(INSTALL).answer;

  // As if a reader had been killed after recording these lines, but before deleting them.
  const spooled = readFileSync(join(box.home.spool, "events.jsonl"));
  expect((await json(box, "stats")).counts).toMatchObject({ allowed: 4, unreachable: 1, total: 5 });
  writeFileSync(join(box.home.spool, "sealed-again.jsonl"), spooled);
  await Promise.all([echo([5, 6]), serve(), box.cli(["stats"])]);

  expect((await telegram.ask("stats")).text).toContain("7 decisions");
  const commands = (await decisions(box)).map(({ command }) => command);
  expect(commands.sort()).toEqual([...[1, 2, 3, 4, 5, 6].map((number) => `echo ${number}`), INSTALL]);
  await until("an empty spool", () => readdirSync(box.home.spool).length === 0);
});

test("a restore waits for the service to stop, and revives no request or machine", async () => {
  const whole = await gate();
  const { box, ask, service, serve } = whole;
  await decide(whole, INSTALL, "Approve");
  await box.cli(["machine", "add", "server"]);
  const pending = await ask("npm install still-pending");
  const { path } = await json(box, "export");
  expect((await box.cli(["restore", path, "--force"])).stderr).toContain("already running");

  await service.stop();
  pending.child.kill("SIGKILL");
  expect(await json(box, "restore", path, "--force")).toMatchObject({ decisions: 1 });
  expect(await (await serve()).status()).toMatchObject({ pending: 0 });
  expect(await json(box, "machine", "list")).toEqual([]);
});

test("the bot's link opens the dashboard, a machine's token does not, and no credential is written down", async () => {
  const { box, telegram, service } = await gate();
  const ticket = /#(\S+)/.exec((await telegram.ask("dashboard")).text)[1];
  const signIn = await fetch(`${service.origin}/api/session`, { method: "POST", body: JSON.stringify({ ticket }) });
  const { token } = await signIn.json();
  const machineToken = /tapgate_\w+/.exec((await box.cli(["machine", "add", "server"])).stdout)[0];
  const status = async (path, bearer) =>
    (await fetch(service.origin + path, { headers: { Authorization: `Bearer ${bearer}` } })).status;
  expect([await status("/api/health", token), await status("/api/health", machineToken)]).toEqual([200, 401]);
  expect([await status("/v1/status", token), await status("/v1/status", machineToken)]).toEqual([401, 200]);

  const { stdout, stderr } = await service.stop();
  for (const credential of [ticket, token]) {
    expect([filesHolding(box.root, credential), (stdout + stderr).includes(credential)]).toEqual([[], false]);
  }
});
