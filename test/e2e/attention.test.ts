import { hostname } from "node:os";
import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { bashPayload, decisions, startHook } from "../support/service.ts";

const INSTALL = "npm install express";
const ATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: "1" } };

test("pending lists every session's requests, and brings back a deleted card", async () => {
  const { telegram, ask } = await gate();
  expect((await telegram.ask("pending")).text).toBe("Nothing is pending.");
  await ask("npm install left", { session_id: "a" });
  const { card, answer } = await ask("npm install right", { session_id: "b" });
  card.deleted = true;

  const list = await telegram.ask("PENDING");
  expect(list.text).toMatch(/1\. npm install left\n.*session a.*\n\n2\. npm install right\n.*session b/);
  await telegram.tap(list, "Show 2");
  const again = await telegram.card("right");
  await telegram.tap(again, "Approve");
  expect((await answer).decision).toBe("allow");
  await telegram.shows(again, /Approved/);
});

test("pause denies what would ask, across a restart, until resume", async () => {
  const { telegram, ask, run, service, serve } = await gate();
  await telegram.ask("pause");
  await service.stop("SIGKILL");
  await serve();
  expect(await run(INSTALL).answer).toMatchObject({ code: 2, reason: expect.stringContaining("paused") });
  expect((await run("ls").answer).decision).toBe("allow");
  expect((await telegram.ask("status")).text).toMatch(
    new RegExp(`paused\nLast good poll: \\d+ s ago.*• ${hostname()}, presence away`, "s"),
  );
  await telegram.ask("resume");
  expect((await ask(INSTALL)).card.text).toContain(INSTALL);
});

test("a prompt that is not ours sends one message", async () => {
  const { telegram, run } = await gate();
  const waiting = {
    hook_event_name: "Notification",
    notification_type: "permission_prompt",
    message: "Claude needs your permission",
  };
  for (let times = 0; times < 3; times++) expect((await run("", waiting).answer).code).toBe(0);
  expect((await telegram.message(/waits/)).text).toMatch(/needs your permission.*project.*session session-/s);
  await telegram.ask("help");
  expect(telegram.messages).toHaveLength(2);
});

test("a flooding session is denied its excess, the owner hears once, and sending stays within Telegram's rate", async () => {
  const { telegram, ask, run } = await gate({ config: { asksPerMinute: 2 } });
  run("frob 1");
  run("frob 2");
  await telegram.card();
  await telegram.card();
  for (const command of ["frob 3", "frob 4"]) expect((await run(command).answer).reason).toMatch(/too many requests/);
  await ask("frob 5", { session_id: "calm" });
  await telegram.message(/rate limited/);
  expect(telegram.messages.filter(({ text }) => text.includes("rate limited"))).toHaveLength(1);
  expect(telegram.calls.filter(({ status }) => status === 429)).toEqual([]);
});

async function atTheDesk(config: object) {
  const parts = await gate({ config });
  const { box, telegram } = parts;
  expect((await telegram.ask("desk")).text).toContain(hostname());
  const payload = bashPayload(box, INSTALL);
  const hook = (more: object) => startHook(box, { ...payload, ...more }, [], ATTENDED);
  expect((await hook({}).answer).decision).toBe("ask");
  return { ...parts, hook, dialog: hook({ hook_event_name: "PermissionRequest", tool_use_id: undefined }) };
}

test("at the desk the agent asks first, and the phone can answer after the grace period", async () => {
  const { telegram, dialog } = await atTheDesk({ deskGraceSeconds: 1 });
  await telegram.tap(await telegram.card(), "Approve");
  expect((await dialog.answer).said.decision).toMatchObject({ behavior: "allow" });
});

test("at the desk the card closes when the terminal answered", async () => {
  const { telegram, hook, dialog } = await atTheDesk({ deskGraceSeconds: 1 });
  const card = await telegram.card();
  await hook({ hook_event_name: "PostToolUse", tool_response: {} }).answer;
  await telegram.shows(card, /answered in the agent's terminal/);
  expect((await dialog.answer).said).toBeUndefined();
});

test("at the desk no card is sent within the grace period, and silence still blocks", async () => {
  const { box, telegram, dialog } = await atTheDesk({ timeoutSeconds: 4 });
  expect((await dialog.answer).said.decision).toMatchObject({ behavior: "deny" });
  expect(telegram.messages).toHaveLength(1);
  expect(await decisions(box)).toMatchObject([{ outcome: "expired" }]);
});

test("the command is held as usual where the agent would not prompt, and after away", async () => {
  const { box, telegram, ask } = await gate();
  await telegram.ask("desk");
  expect((await ask("frob unattended")).child.exitCode).toBeNull();
  expect((await telegram.ask("desk nowhere")).text).toMatch(/No machine is called "nowhere"/);
  await telegram.ask("away");
  const { child } = startHook(box, bashPayload(box, INSTALL), [], ATTENDED);
  await telegram.card(INSTALL);
  expect(child.exitCode).toBeNull();
});
