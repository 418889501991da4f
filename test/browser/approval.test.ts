import { expect, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { gate } from "../support/gate.ts";
import { freePort } from "../support/ports.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { until } from "../support/sandbox.ts";
import { decisions } from "../support/service.ts";
import { button, linkFrom, useBrowser } from "./open-page.ts";

const open = useBrowser();

test("the bot's link opens a page that answers real waiting hooks", async () => {
  const { box, telegram, service, ask } = await gate();
  const page = await open(/http\S+/.exec((await telegram.ask("dashboard")).text)[0]);

  const install = await ask("npm install express");
  await button(page, "Approve").click();
  expect(await install.answer).toMatchObject({ code: 0, decision: "allow" });
  await telegram.shows(install.card, /Approved by dashboard/);

  const push = await ask("git push origin main");
  await page.locator(".request", { hasText: "git push" }).getByRole("textbox").fill("Open a pull request.");
  await button(page, "Deny").click();
  expect(await push.answer).toMatchObject({ code: 2, reason: expect.stringContaining("Open a pull request.") });
  expect(await decisions(box)).toMatchObject(["approved", "denied"].map((outcome) => ({ outcome, by: "dashboard" })));

  await page.locator("summary", { hasText: "npm install express" }).click();
  await page.locator(".timeline li", { hasText: "sendMessage" }).waitFor();
  await service.stop();
  await page.getByRole("alert").getByText("The service does not answer").waitFor();
});

test("the page answers questions, shows a diff, grants, and masks a token in a reason", async () => {
  const { box, telegram, ask, run } = await gate();
  const page = await open(await linkFrom(telegram));
  const button = (name) => page.locator("#pending").getByRole("button", { name });
  const relay = (subject) => finalReply(serviceClient(box.home), askRequestFor("", { parts: [], ...subject }));

  const question = (text, multiSelect) => ({ text, multiSelect, options: [{ label: "Auth" }, { label: "Logs" }] });
  const asked = relay({
    kind: "question",
    questions: [question("Which extras?", true), question("And first?", false)],
  });
  await button("Logs").click();
  await button("☑️ Logs").waitFor();
  await button("Done").click();
  await page.getByText("2/2").waitFor();
  await page.getByLabel("Your own answer").fill("neither");
  await button("Send").click();
  expect((await asked).answers).toEqual([{ options: [1] }, { options: [], text: "neither" }]);

  const edit = relay({ kind: "edit", files: [{ path: "a.go", diff: "-\told\n+\tnew", added: 1, removed: 1 }] });
  expect(await page.locator(".added").textContent()).toBe("+\tnew");
  await page
    .getByLabel("tell the agent why")
    .last()
    .fill(`use ghp_${"a1B2".repeat(9)}`);
  await button("Deny").click();
  expect((await edit).note).toBe("use [masked]");
  expect((await decisions(box)).at(-1).note).toBe("use [masked]");

  const { answer } = await ask("docker compose up -d");
  await button("Always").click();
  await answer;
  expect((await run("docker compose up -d", { session_id: "another" }).answer).decision).toBe("allow");
});

test("with Telegram down, a request outlasts a reload, and typed text outlasts a restart", async () => {
  const { telegram, service, serve, run } = await gate({
    config: { sendRetrySeconds: 1 },
    env: { TAPGATE_PORT: await freePort() },
  });
  const page = await open(await linkFrom(telegram));
  await page.getByText("Nothing is waiting.").waitFor();
  telegram.fail("sendMessage", "drop");
  const { answer } = run("frob");
  await page.getByRole("textbox", { name: "why" }).waitFor();
  await until("the sending to be given up", async () => (await service.status()).telegram.queued === 0);
  await page.reload();
  await page.getByRole("textbox", { name: "why" }).fill("Not now.");

  telegram.recover();
  await service.stop();
  await serve();
  await page.getByText("You were signed out").waitFor();
  await page.goto(await linkFrom(telegram));
  await page.getByRole("button", { name: "Deny" }).click();
  expect((await answer).reason).toContain("Not now.");
});

test("a suspended service is told of", async () => {
  const { telegram, service } = await gate();
  const { text } = await telegram.ask("dashboard");
  expect(text).toMatch(/ssh -N -L (\d+):127\.0\.0\.1:\1 /);
  const page = await open(/http\S+/.exec(text)[0]);
  await page.getByText("Nothing is waiting.").waitFor();
  service.child.kill("SIGSTOP");
  await page.getByRole("alert").getByText("The service does not answer").waitFor();
});

test("a grant is revoked on its ended card, or later under its run", async () => {
  const { telegram, ask } = await gate();
  const page = await open(await linkFrom(telegram));
  const first = await ask("docker compose up -d");
  await button(page, "Always").click();
  await first.answer;
  await button(page, "Revoke").click();
  await page.getByText("Rule revoked").waitFor();

  const second = await ask("docker compose up -d");
  await telegram.tap(second.card, "Always");
  await second.answer;
  await page.reload();
  await page.locator("summary").first().click();
  await button(page.locator(".trail"), "Revoke").click();
  await telegram.shows(second.card, /Rule revoked/);
  await button(page, "Revoke").waitFor({ state: "detached" });
});

test("an expired card offers the late approval, but not where the pointer was aimed at Deny", async () => {
  const { telegram, run } = await gate();
  const page = await open(await linkFrom(telegram), { viewport: { width: 360, height: 900 } });
  await page.getByText("Nothing is waiting.").waitFor();
  run("frob", {}, ["--max-wait", "6"]);
  await button(page, "Deny").hover();
  const aimedAt = await button(page, "Deny").boundingBox();
  const late = page.getByRole("button", { name: "Late approval" });
  expect((await late.boundingBox()).y).toBeGreaterThan(aimedAt.y + aimedAt.height);
  await late.click();
  await page.getByText("dashboard allowed one retry").waitFor();
  expect((await run("frob").answer).decision).toBe("allow");
});

test("a stop has a banner until it is lifted", async () => {
  const { telegram } = await gate();
  const page = await open(await linkFrom(telegram));
  const banner = page.locator(".banner", { hasText: "stopped" });
  await telegram.ask("stop");
  expect(await banner.textContent()).toContain("resume");
  await telegram.ask("resume");
  await banner.waitFor({ state: "detached" });
});
