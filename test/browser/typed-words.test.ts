// What is typed or ticked reaches the agent, or the page says that it did not.
import { expect, test } from "vitest";
import { serviceClient } from "../../src/wire/client.ts";
import { gate } from "../support/gate.ts";
import { freePort } from "../support/ports.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { cuttingProxy } from "./cutting-proxy.ts";
import { button, cardOf, linkFrom, useBrowser } from "./open-page.ts";

const open = useBrowser();

const LABELS = ["Auth", "Logs", "Docs", "Cache", "Mail"];
const question = (text, multiSelect) => ({ text, multiSelect, options: LABELS.map((label) => ({ label })) });

async function throughTunnel() {
  const whole = await gate();
  const { faults, through } = await cuttingProxy(whole.service.origin);
  const page = await open(through(await linkFrom(whole.telegram)));
  const relay = (subject) => finalReply(serviceClient(whole.box.home), askRequestFor("", { parts: [], ...subject }));
  return { ...whole, faults, page, relay };
}

test("four quick ticks over a slow link are all sent with Done, and the card shows them", async () => {
  const { page, faults, relay } = await throughTunnel();
  const asked = relay({ kind: "question", questions: [question("Which extras?", true)] });
  await button(page, "⬜ Auth").click({ trial: true });
  faults.delayFor = () => 1000;
  for (const label of LABELS) await button(page, `⬜ ${label}`).click();
  await button(page, "☑️ Docs").dblclick();
  await button(page, "☑️ Docs").click();
  await button(page, "Done").click();
  expect((await asked).answers).toEqual([{ options: [0, 1, 3, 4] }]);
  await cardOf(page, "Auth, Logs, Cache, Mail").waitFor();
});

test("words go with Done, and a button that cannot take them says so first", async () => {
  const { page, relay } = await throughTunnel();
  const questions = [question("Extras?", true), question("First?", false), question("Last?", true)];
  const asked = relay({ kind: "question", questions });
  await page.getByLabel("Your own answer").fill("and metrics");
  await button(page, "⬜ Logs").click();
  await button(page, "Done").click();
  await page.getByText("2/3").waitFor();
  await page.getByLabel("Your own answer").fill("maybe");
  await button(page, "Docs").click();
  await page.getByText("Your text is not sent with “Docs”").waitFor();
  await button(page, "Docs").click();
  await button(page, "⬜ Mail").click();
  await button(page, "Done").click();
  expect((await asked).answers).toEqual([{ options: [1], text: "and metrics" }, { options: [2] }, { options: [4] }]);

  const planned = relay({ kind: "plan", plan: "Rewrite the cart" });
  await page.getByLabel("what should change").fill("Keep the tests.");
  await button(page, "Approve").click();
  await page.getByText("Your text is not sent with “Approve”").waitFor();
  await button(page, "Keep planning").click();
  expect((await planned).note).toBe("Keep the tests.");
});

test("words for a question that was answered in chat do not pass to the next", async () => {
  const { page, relay, telegram } = await throughTunnel();
  const asked = relay({ kind: "question", questions: [question("First?", false), question("Extras?", true)] });
  await page.getByLabel("Your own answer").fill("none of them");
  await telegram.tap(await telegram.message(/First/), "Auth");
  await page.getByText("Your text was not sent.").waitFor();
  await button(page, "⬜ Mail").click();
  await button(page, "Done").click();
  expect((await asked).answers).toEqual([{ options: [0] }, { options: [4] }]);
  expect(await page.getByLabel("Your own answer").first().inputValue()).toBe("none of them");
});

test("a long reason arrives whole, and one that is too long is refused and kept", async () => {
  const { page, run } = await throughTunnel();
  const { answer } = run("frob");
  const [field, reason] = [page.getByLabel("tell the agent why"), "Use pnpm. ".repeat(400).trim()];
  await field.fill(reason + reason);
  await button(page, "Deny").click();
  await page.getByText("That is too long, so nothing was sent.").waitFor();
  expect(await field.inputValue()).toBe(reason + reason);
  await field.fill(reason);
  await field.press("Enter");
  expect((await answer).reason).toContain(reason);
});

test("where replies are lost, the page tells the truth once the link is back, and Export works again", async () => {
  const { page, faults, run } = await throughTunnel();
  const { answer } = run("frob");
  await page.getByLabel("tell the agent why").fill(`Use pnpm, with ghp_${"a1B2".repeat(9)}`);
  faults.losesReplies = true;
  await button(page, "Export").click();
  await button(page, "Deny").click();
  expect((await answer).reason).toContain("Use pnpm, with [masked]");
  await page.getByText("No reply came.").waitFor();
  faults.losesReplies = false;
  await page.getByText("Denied by dashboard: Use pnpm").waitFor();
  expect(await page.locator(".request").textContent()).not.toMatch(/not sent|No reply/);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  expect(await download.failure()).toBe(null);
});

test("a card that was dismissed while signed out is back after the next sign-in", async () => {
  const { telegram, service, serve, ask } = await gate({ env: { TAPGATE_PORT: await freePort() } });
  const page = await open(await linkFrom(telegram));
  const { answer } = await ask("frob");
  await page.getByLabel("tell the agent why").fill("Not now.");
  await service.stop();
  await serve();
  await button(page, "Dismiss").click();
  await page.goto(await linkFrom(telegram));
  await button(page, "Approve").click();
  expect((await answer).decision).toBe("allow");
});
