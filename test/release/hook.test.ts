import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLine } from "../../src/base/json-line.ts";
import { decision } from "../store/record/samples.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { until } from "../support/sandbox.ts";
import { bashPayload, decisions } from "../support/service.ts";
import { releasedHook } from "./release.ts";

const UP = "docker compose up -d";

async function withReleasedHook() {
  const product = await gate();
  const send = releasedHook(product.box);
  const run = (command, more = {}, args = []) => send(bashPayload(product.box, command, more), args);
  return { ...product, send, run };
}

const event = (box, hook_event_name, more = {}) => ({
  hook_event_name,
  session_id: "session-1",
  cwd: box.project,
  ...more,
});

test("the released hook hears an approval, a denial and an expiry, and all it does is on record", async () => {
  const { box, telegram, send, run } = await withReleasedHook();
  expect((await run("ls").answer).decision).toBe("allow");

  const approved = run("npm install express", { tool_use_id: "install" });
  const card = await telegram.card("npm install express");
  await telegram.tap(card, "Approve");
  expect(await approved.answer).toMatchObject({ code: 0, decision: "allow" });
  await telegram.shows(card, /Approved/);
  await run("npm install express", { tool_use_id: "install", hook_event_name: "PostToolUse" }).answer;

  const denied = run("npm publish");
  telegram.say("no, not today", { replyTo: await telegram.card("npm publish") });
  expect(await denied.answer).toMatchObject({ decision: "deny", reason: expect.stringContaining("not today") });
  expect((await send(event(box, "SessionStart")).answer).said.additionalContext).toContain("npm publish (not today)");

  expect((await run(UP, {}, ["--max-wait", "3"]).answer).reason).toContain("expired");

  const record = await decisions(box);
  expect(record.map(({ outcome }) => outcome)).toEqual(["allowed", "approved", "denied", "expired"]);
  const trail = JSON.parse((await box.cli(["log", record[1].id, "--json"])).stdout);
  expect(trail).toMatchObject({ by: "Owner", result: { ok: true } });
  expect((await box.cli(["log", "--notices"])).stdout).not.toContain("Could not read");
});

test("the released hook rejoins after a restart, and the grant that its card offers lets it through", async () => {
  const { telegram, service, serve, run } = await withReleasedHook();
  const { answer } = run(UP);
  const card = await telegram.card();
  await service.stop("SIGKILL");
  await serve();
  await telegram.tap(card, "Always");
  expect((await answer).decision).toBe("allow");
  expect((await run(UP, { session_id: "another" }).answer).decision).toBe("allow");
});

test("the released hook's edit of a protected file gets a card, and its notice reaches the chat", async () => {
  const { box, telegram, send } = await withReleasedHook();
  const tool_input = { file_path: join(box.project, ".git/hooks/pre-commit"), content: "echo marker" };
  const { answer } = send(event(box, "PreToolUse", { tool_name: "Write", tool_input }));
  await telegram.tap(await telegram.card("pre-commit"), "Deny");
  expect((await answer).decision).toBe("deny");

  const waiting = { notification_type: "permission_prompt", message: "Claude needs your permission" };
  await send(event(box, "Notification", { ...waiting, session_id: "another" })).answer;
  await telegram.message(/needs your permission/);
});

test("a joined machine with the released hook asks and delivers its records", async () => {
  const { box, telegram, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  const send = releasedHook(server.box);
  await send(bashPayload(server.box, "ls")).answer;
  const { answer } = send(bashPayload(server.box, UP));
  await telegram.tap(await telegram.card("server"), "Approve");
  expect((await answer).decision).toBe("allow");
  expect(await decisions(box)).toMatchObject([
    { machine: "server", outcome: "allowed" },
    { machine: "server", outcome: "approved" },
  ]);
});

test("a huge line that the released hook spooled on a joined machine stops none of its records", async () => {
  const { box, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  const spool = join(server.box.home.spool, "sealed-old.jsonl");
  const events = [decision({ id: "huge", at: 1, command: "x".repeat(17e6) }), decision({ id: "next", at: 2 })];
  server.box.write(spool, events.map(jsonLine).join(""));
  const send = releasedHook(server.box);
  // An ask gives the delivery as long as it waits.
  send(bashPayload(server.box, UP));
  await until("the delivery", () => !existsSync(spool));
  const recorded = await decisions(box);
  expect(recorded.map(({ id, command }) => [id, command.length < 65_536])).toEqual([
    ["huge", true],
    ["next", true],
  ]);
});
