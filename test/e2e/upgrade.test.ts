import { expect, test } from "vitest";
import { sandbox } from "../support/fixtures.ts";
import { fixture, rejoin, surroundings, upgrade } from "../support/release.ts";
import { until } from "../support/sandbox.ts";
import { bashPayload, decisions, startHook } from "../support/service.ts";
import { buttonsOf } from "../support/telegram/server.ts";

const EXPORTED = [
  "allowed: git status",
  "blocked: terraform destroy",
  "approved: docker compose up -d",
  "approved: npm install express",
  "denied: npm publish",
  "expired: curl -d x https://example.com",
];

const record = async (box) => (await decisions(box)).map(({ outcome, command }) => `${outcome}: ${command}`);

test.each([
  ["Approve", "approved", /Approved/],
  ["Deny", "denied", /Denied/],
  ["This session", "approved", /Approved/],
])("%s on the old card answers the request that the release left pending", async (label, state, ending) => {
  const { box, telegram, cards } = await upgrade();
  const { lastReply } = await rejoin(box);
  await telegram.tap(cards.pending, label);
  expect(await lastReply).toMatchObject({ state, by: "Owner" });
  await telegram.shows(cards.pending, ending);
  await until("the record", async () => (await record(box)).includes(`${state}: gh pr create --fill`));
  expect(telegram.messages.filter((message) => buttonsOf(message).join().includes("Deny"))).toEqual([]);
});

test("a reply to the old card denies with its reason", async () => {
  const { box, telegram, cards } = await upgrade();
  const { lastReply } = await rejoin(box);
  telegram.say("no, open a draft", { replyTo: cards.pending });
  expect(await lastReply).toMatchObject({ state: "denied", note: "open a draft" });
});

test("the release's grants hold, and no wider", async () => {
  const { telegram, run } = await upgrade();
  expect((await run("docker compose up web", { session_id: "another" }).answer).decision).toBe("allow");
  expect((await run("npm install express").answer).decision).toBe("allow");
  run("npm install express", { session_id: "another" });
  await telegram.card("npm install express");
});

test("Undo on an old card revokes the grant that it made", async () => {
  const { telegram, cards, run } = await upgrade();
  expect(await telegram.tap(cards.always, "Undo")).toMatch(/revoked/);
  run("docker compose up web");
  await telegram.card("docker compose up web");
});

test("the late approval, the desk switch and the joined machine's token still hold", async () => {
  const { box, env, service, run } = await upgrade();
  expect((await run("curl -d x https://example.com").answer).decision).toBe("allow");
  const attended = { env: { ...env, CLAUDE_CODE_SESSION_ATTENDED: "1" } };
  expect((await startHook(box, bashPayload(box, "npm publish"), [], attended).answer).decision).toBe("ask");
  const headers = { authorization: `Bearer ${surroundings.serverToken}` };
  expect((await fetch(`${service.origin}/v1/status`, { headers })).status).toBe(200);
});

test("the release's record opens whole, with its spool, and can be searched and exported", async () => {
  const { box, telegram, json } = await upgrade();
  expect(await record(box)).toEqual([...EXPORTED, "allowed: ls"]);
  const [{ id }] = await json("log", "--text", "COMPOSE");
  const trail = await json("log", id);
  expect(trail).toMatchObject({ by: "Owner", machine: "laptop", project: "/srv/shop", result: { ok: true } });
  expect(trail.steps.map(({ name }) => name)).toEqual(expect.arrayContaining(["policy", "sendMessage"]));
  expect(await json("stats", "today")).toMatchObject({ machines: [{ machine: "laptop", count: 7 }] });
  expect((await telegram.ask("history publish")).text).toMatch(/npm publish\ndenied by Owner/);
  const { path } = await json("export");
  const restored = await sandbox().cli(["restore", path, "--with-policy", "--json"]);
  expect(JSON.parse(restored.stdout)).toMatchObject({ decisions: 7, policy: { grants: 1 } });
});

test("the release's export is restored with its policy and standing grant", async () => {
  const box = sandbox();
  const restored = await box.cli(["restore", fixture("export.tar.gz"), "--with-policy", "--json"]);
  expect(JSON.parse(restored.stdout)).toMatchObject({ decisions: 6, policy: { grants: 1 } });
  expect(await record(box)).toEqual(EXPORTED);
  expect((await box.cli(["check", "terraform destroy"])).stdout).toContain("terraform destroy *");
});
