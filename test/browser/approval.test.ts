import { expect, test } from "vitest";
import { gate } from "../support/gate.ts";
import { decisions } from "../support/service.ts";
import { useBrowser } from "./open-page.ts";

const open = useBrowser();

test("the bot's link opens a page that answers real waiting hooks", async () => {
  const { box, telegram, service, ask } = await gate();
  const page = await open(/http\S+/.exec((await telegram.ask("dashboard")).text)[0]);
  const button = (name) => page.getByRole("button", { name, exact: true });

  const install = await ask("npm install express");
  await button("Approve").click();
  expect(await install.answer).toMatchObject({ code: 0, decision: "allow" });
  await telegram.shows(install.card, /Approved by dashboard/);

  const push = await ask("git push origin main");
  await page.locator(".request", { hasText: "git push" }).getByRole("textbox").fill("Open a pull request.");
  await button("Deny").click();
  expect(await push.answer).toMatchObject({ code: 2, reason: expect.stringContaining("Open a pull request.") });
  expect(await decisions(box)).toMatchObject(["approved", "denied"].map((outcome) => ({ outcome, by: "dashboard" })));

  await page.locator("summary", { hasText: "npm install express" }).click();
  await page.locator(".timeline li", { hasText: "sendMessage" }).waitFor();
  await service.stop();
  await page.getByText("The service does not answer").waitFor();
});
