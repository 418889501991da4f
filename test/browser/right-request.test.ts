// Whatever changes on the page or in the network, a press answers the request that it was meant for, or none.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { request, serveDashboard } from "../channels/web/serve-dashboard.ts";
import { daysAgo, decision } from "../store/record/samples.ts";
import { until } from "../support/sandbox.ts";
import { cuttingProxy } from "./cutting-proxy.ts";
import { BROWSERS, button, cardOf, useBrowser } from "./open-page.ts";

describe.each(BROWSERS)("in %s", (browser) => {
  const open = useBrowser(browser);

  test("a card that ends keeps its place under a resting pointer, and goes once that has left", async () => {
    const { link, pending, answers } = await serveDashboard(
      [],
      [1, 2, 3].map((at) => request(`r${at}`, `frob ${at}`)),
    );
    const page = await open(link());
    await button(cardOf(page, "frob 2"), "Approve").hover();
    pending.shift();
    await cardOf(page, "frob 1").getByText("has ended").waitFor();
    await sleep(4000);
    await page.mouse.down();
    await page.mouse.up();
    expect(await until("the answer", () => answers[0])).toMatchObject({ id: "r2", choice: "approve" });

    await page.locator("h1").click();
    await cardOf(page, "frob 1").waitFor({ state: "detached" });
  });

  test("a double click on Dismiss takes one card away, and nothing comes under the pointer", async () => {
    const { link, pending, answers } = await serveDashboard([], [request("r1", "frob 1"), request("r2", "frob 2")]);
    const page = await open(link());
    await page.getByLabel("tell the agent why").first().fill("Use pnpm.");
    pending.shift();
    await button(page, "Dismiss").hover();
    const place = await cardOf(page, "frob 2").boundingBox();
    await button(page, "Dismiss").dblclick();
    await sleep(1500);
    await page.mouse.down();
    await page.mouse.up();
    expect([await page.locator(".request").count(), await cardOf(page, "frob 2").boundingBox()]).toEqual([1, place]);
    await page.locator("h1").hover();
    await until("the gap to close", async () => (await cardOf(page, "frob 2").boundingBox()).y < place.y);
    expect(answers).toEqual([]);
  });

  test("approved cards clear once the pointer has left, and the focus stays among the requests", async () => {
    const three = [1, 2, 3].map((at) => request(`r${at}`, `frob ${at}`));
    const { link, answers } = await serveDashboard([], three);
    const page = await open(link());
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (const at of [1, 2, 3]) await button(cardOf(page, `frob ${at}`), "Approve").click();
    await cardOf(page, "frob 3").getByText("has ended").waitFor();
    await sleep(4000);
    expect([await page.locator(".request").count(), await focused()]).toEqual([3, expect.stringMatching(/^frob 3/)]);
    await page.locator("h1").hover();
    await until("the cards to clear", async () => (await page.locator(".request").count()) === 0);
    expect([answers.length, await focused()]).toEqual([3, "Waiting for youNothing is waiting."]);
  });

  test("the focus stays on Deny when another request arrives, and the next keys approve nothing", async () => {
    const { link, pending, answers } = await serveDashboard([], [request("push", "git push --force")]);
    const page = await open(link());
    await button(page, "Deny").click({ trial: true });
    await page.getByLabel("tell the agent why").focus();
    await page.keyboard.press("Tab");
    pending.push(request("other", "frob"));
    await cardOf(page, "frob").waitFor();
    await page.keyboard.press("Enter");
    for (const pause of [0, 1500]) {
      await sleep(pause);
      for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    }
    await until("the answer", () => answers.length > 0);
    expect(answers).toMatchObject([{ id: "push", choice: "deny" }]);
  });

  test("a tab that signs out stays out, beside another that is signed in", async () => {
    const { link } = await serveDashboard();
    const first = await open(link());
    await first.getByText("Nothing is waiting.").waitFor();
    const second = await open(link(), { beside: first });
    await second.getByText("Nothing is waiting.").waitFor();
    await first.bringToFront();
    await button(first, "Sign out").click();
    await first.getByText("Signed out").waitFor();
    await first.reload();
    await first.getByText("this sign-in has ended").waitFor();
    expect(await button(second, "Sign out").isVisible()).toBe(true);
  });

  test("the seventh tab answers as quickly as the first", async () => {
    const { link, answers } = await serveDashboard([], [request("r1", "frob")]);
    const first = await open(link());
    let last = first;
    for (let tabs = 1; tabs < 7; tabs++) {
      await cardOf(last, "frob").waitFor();
      last = await open(link(), { beside: first });
    }
    await button(last, "Approve").click();
    expect(await until("the answer", () => answers[0])).toMatchObject({ id: "r1", choice: "approve" });
  });

  test("a tunnel that falls silent is told of, and the page recovers with it", async () => {
    const { link, origin } = await serveDashboard();
    const { faults, through } = await cuttingProxy(origin);
    const page = await open(through(link()));
    await page.getByText("Nothing is waiting.").waitFor();
    faults.isSilent = true;
    await page.getByRole("alert").getByText("The service does not answer").waitFor();
    expect(await page.getByText("Nothing is waiting.").count()).toBe(0);
    faults.isSilent = false;
    await page.getByText("Nothing is waiting.").waitFor();
  });

  test("on a slow link, the figures are those of the period that was chosen last", async () => {
    const { link, origin } = await serveDashboard([
      decision(),
      decision({ at: daysAgo(3) }),
      decision({ at: daysAgo(20) }),
    ]);
    const { faults, through } = await cuttingProxy(origin);
    const page = await open(through(link()));
    const total = page.locator(".figures b").first();
    await total.getByText("2").waitFor();
    faults.delayFor = (sent) => (sent.includes("period=all") ? 1500 : 0);
    await page.getByLabel("Period").selectOption("all");
    await page.getByLabel("Period").selectOption("today");
    await sleep(3000);
    expect(await total.textContent()).toBe("1");
  });

  test("a typed reason stays when its request ends", async () => {
    const { link, pending } = await serveDashboard([], [request("r1", "frob")]);
    const page = await open(link());
    await page.getByLabel("tell the agent why").fill("Use pnpm.");
    await page.locator("h1").click();
    pending.pop();
    await page.getByText("Your text was not sent.").waitFor();
    await sleep(4000);
    expect(await page.getByLabel("tell the agent why").inputValue()).toBe("Use pnpm.");
  });
});
