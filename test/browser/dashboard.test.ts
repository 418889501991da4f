import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { appendToSpool } from "../../src/wire/spool.ts";
import { request, serveDashboard } from "../channels/web/serve-dashboard.ts";
import { filesHolding } from "../store/record/files-holding.ts";
import { daysAgo, decision, result, step, telegramCall } from "../store/record/samples.ts";
import { until } from "../support/sandbox.ts";
import { button, launchOptions, useBrowser } from "./open-page.ts";

const open = useBrowser();
const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

const SESSIONS = [
  { state: "waiting", task: "Fix the cart's rounding", project: "/srv/shop", branch: "fix/cart", machine: "laptop" },
  { state: "finished", task: "Write the release notes", project: "/srv/blog", branch: "main", machine: "server" },
].map((session) => ({ agent: "claude", session: "session-1", ...session }));

function sampleWeek() {
  const rare = ["approved", "approved", "blocked", "approved", "denied", "approved", "expired"];
  const commands = ["npm test", "git status --short", "rg -n checkout src", "npx tsc --noEmit"];
  const routine = [46, 71, 18, 9, 64, 83, 52].flatMap((count, day) =>
    Array.from({ length: count }, (_, index) => {
      const outcome = index % 9 === 8 ? rare[(index + day) % rare.length] : "allowed";
      const asked = !["allowed", "blocked"].includes(outcome) && { waitedMs: 900 * index, command: "npm install zod" };
      const agent = index % 4 === 3 ? "codex" : "claude";
      return decision({
        at: daysAgo(day) - 60_000 * (index + 1),
        agent,
        outcome,
        command: commands[index % 4],
        ...asked,
      });
    }),
  );
  const at = Date.now() - 20_000;
  const steps = [
    step({ at, name: "policy", detail: "asks" }),
    step({ at: at + 3, kind: "extraction", name: "previews", durationMs: 12 }),
    step({ at: at + 20, kind: "api-call", name: "sendMessage", durationMs: 310 }),
  ];
  const push = {
    command: "git push origin fix/cart",
    rule: "git-push",
    risk: "medium",
    reason: "It pushes to a remote.",
  };
  return [
    ...routine,
    decision({ at: at + 6518, call: "c", outcome: "approved", by: "owner", waitedMs: 6500, steps, ...push }),
    result({ at: at + 8400, call: "c", durationMs: 1800 }),
    ...Array.from({ length: 11 }, () => telegramCall()),
    telegramCall({ status: 429, retryAfter: 3 }),
  ];
}

/** Of a tag in each colour, on a card. */
const tagContrasts = (page) =>
  page.evaluate(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    function luminance(...layers) {
      for (const fillStyle of layers) Object.assign(canvas, { fillStyle }).fillRect(0, 0, 1, 1);
      const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
      const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => linear(byte / 255));
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    }
    const card = document.getElementById("limits");
    return ["allowed", "approved", "denied", "blocked", "expired", "cancelled", "unreachable"].map((name) => {
      const tag = card.appendChild(Object.assign(document.createElement("b"), { className: `tag ${name}` }));
      const { color, backgroundColor } = getComputedStyle(tag);
      const ratio = luminance(color) / luminance(getComputedStyle(card).backgroundColor, backgroundColor);
      tag.remove();
      return Math.max(ratio, 1 / ratio);
    });
  });

test.each([
  ["desktop", "light", 1000],
  ["desktop", "dark", 1000],
  ["phone", "light", 360],
  ["phone", "dark", 360],
])("the whole page fits a %s in %s", async (device, colorScheme, width) => {
  const parts = [{ risk: "high", reason: "A forced push can discard commits on the remote." }];
  const waiting = request("r1", "git push --force-with-lease origin fix/cart", {
    parts,
    branch: "fix/cart",
    task: "Fix the cart's rounding",
  });
  const { link } = await serveDashboard(sampleWeek(), [waiting], SESSIONS);
  const page = await open(link(), { colorScheme, viewport: { width, height: 1400 } });
  await page.locator("summary").first().click();
  await page.locator(".timeline li").nth(4).waitFor();
  await page.locator("#agents article").nth(1).waitFor();
  await button(page, "Approve").click({ trial: true });

  const colours = await page.$$eval(".timeline i:last-child", (bars) =>
    bars.map((bar) => getComputedStyle(bar).backgroundColor),
  );
  expect(new Set(colours).size).toBe(4);
  expect([await page.locator(".columns > *").count(), await page.locator(".gauge").count()]).toEqual([7, 3]);
  expect(await overflows(page)).toBe(false);
  expect(Math.min(...(await tagContrasts(page)))).toBeGreaterThanOrEqual(4.5);
  await page.evaluate(() => scrollTo(0, 0));
  const path = fileURLToPath(new URL(`screenshots/${device}-${colorScheme}.png`, import.meta.url));
  await page.screenshot({ path, fullPage: device === "phone" });
});

test("requests appear as they come, whole and as text, and each button answers its own", async () => {
  const markup = `echo '<img src=x onerror="document.title=1"><b>' ${"x".repeat(5000)}\n\u202Ethe end`;
  const { link, pending, answers } = await serveDashboard([decision({ command: markup, agent: "<u>" })]);
  const page = await open(link(), { viewport: { width: 360, height: 700 } });
  await page.getByText("Nothing is waiting.").waitFor();
  pending.push(request("r1", markup, { description: "<u>safe</u>" }), request("r2", "npm publish"));
  expect(await page.locator(".request pre").first().textContent()).toBe(markup.replace("\u202E", "\\u{202E}"));
  await page.locator("summary").click();
  await page.locator(".trail pre").waitFor();
  expect([await page.locator("main img, main u").count(), await overflows(page)]).toEqual([0, false]);

  await page.getByLabel("tell the agent why").last().fill("Not today.");
  await button(page, "Deny").last().click();
  await page.getByText("Waiting for you (1)").waitFor();
  await button(page, "Approve").click();
  await page.getByText("Nothing is waiting.").waitFor();
  expect(answers).toMatchObject([
    { id: "r2", choice: "deny", note: "Not today." },
    { id: "r1", choice: "approve" },
  ]);
});

test("runs can be filtered and paged, and the export downloads", async () => {
  const page = await open((await serveDashboard(sampleWeek())).link());
  const rows = (count) => until(`${count} rows`, async () => (await page.locator("summary").count()) === count);
  await rows(20);
  await button(page, "Older runs").click();
  await rows(40);
  await page.getByLabel("Search commands").fill("push");
  await rows(1);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  expect([download.suggestedFilename(), await download.failure()]).toEqual([expect.stringMatching(/\.tar\.gz$/), null]);
});

test("runs keep coming while a row is open, and a search ignores a trailing space", async () => {
  const { link, box } = await serveDashboard([decision({ command: "make\tall" })]);
  const page = await open(link());
  await page.locator("summary").click();
  expect(await page.locator(".trail pre").textContent()).toBe("make\tall");
  appendToSpool(box.home, decision({ command: "npm test" }));
  await page.locator("summary", { hasText: "npm test" }).waitFor();
  expect(await page.locator(".trail pre").isVisible()).toBe(true);
  await page.getByLabel("Search commands").fill("npm test ");
  await until("one row", async () =>
    (await page.locator("summary").allTextContents()).join().match(/^[^,]*npm test[^,]*$/),
  );
});

test("a day is the reader's own", async () => {
  const at = (time: string) => decision({ at: Date.parse(time), command: `echo ${time}` });
  const { link } = await serveDashboard([at("2026-03-02T03:00Z"), at("2026-03-02T20:00Z"), at("2026-03-03T03:00Z")]);
  const page = await open(link(), { timezoneId: "America/Los_Angeles" });
  await page.locator("summary").nth(2).waitFor();
  await page.getByLabel("Day", { exact: true }).fill("2026-03-02");
  await until("two rows", async () => (await page.locator("summary").count()) === 2);
  expect(await page.locator("summary .quiet").allTextContents()).toEqual([
    "claude · 03-02 19:00",
    "claude · 03-02 12:00",
  ]);
});

test.each(["Pacific/Kiritimati", "Pacific/Pago_Pago"])(
  "in %s, a day of the chart lists its runs",
  async (timezoneId) => {
    const hours = Array.from({ length: 20 }, (_, index) => decision({ at: Date.now() - index * 4 * 3600_000 }));
    const page = await open((await serveDashboard(hours)).link(), { timezoneId });
    await page.locator(".columns").waitFor();
    for (const column of (await page.locator(".columns button").all()).slice(-4)) {
      const [, day, count] = /^\d+-(\S+): (\d+)/.exec(await column.getAttribute("title"));
      await column.click();
      await until(`${count} runs on ${day}`, async () => {
        const stamps = await page.locator("summary .quiet").allTextContents();
        return stamps.length === Number(count) && stamps.every((stamp) => stamp.includes(day));
      });
    }
  },
);

test("a search finds a word whose capital is beyond ASCII", async () => {
  const page = await open((await serveDashboard([decision(), decision({ command: "echo Überprüfung" })])).link());
  await page.locator("summary").nth(1).waitFor();
  await page.getByLabel("Search commands").fill("überprüfung");
  await page.locator("summary").nth(1).waitFor({ state: "detached" });
  expect(await page.locator("summary code").allTextContents()).toEqual(["echo Überprüfung"]);
});

test("on a phone, a tap just after the cards have moved answers nothing", async () => {
  const { link, pending, answers } = await serveDashboard([], [request("r1", "frob 1"), request("r2", "frob 2")]);
  const page = await open(link(), { hasTouch: true, viewport: { width: 360, height: 900 } });
  await button(page, "Approve").last().tap({ trial: true });
  pending.shift();
  // From within the page, so that the tap is on time however slow the machine is.
  await page.evaluate(async () => {
    while (document.querySelectorAll(".request").length > 1) await new Promise(requestAnimationFrame);
    document.querySelector("button.success").click();
  });
  await button(page, "Deny").tap();
  await until("the answer", () => answers.length > 0);
  expect(answers).toMatchObject([{ id: "r2", choice: "deny" }]);
});

test("on a phone, a new request is counted in the title and in view, and a tap goes to it", async () => {
  const { link, pending } = await serveDashboard(sampleWeek());
  const page = await open(link(), { viewport: { width: 360, height: 700 } });
  await page.locator("summary").last().scrollIntoViewIfNeeded();
  pending.push(request("r1", "npm publish"));
  const isInView = async (locator) => {
    const { y } = await locator.boundingBox();
    return y >= 0 && y < 700;
  };
  expect([await isInView(button(page, "1 waiting")), await page.title()]).toEqual([true, "(1) tapgate"]);
  await button(page, "1 waiting").click();
  expect(await isInView(page.locator(".request"))).toBe(true);
});

test("a page stays signed in over a reload with nothing stored, and its link is spent", async () => {
  const { link, channel } = await serveDashboard();
  const used = link();
  const page = await open(used);
  await page.getByText("Nothing is waiting.").waitFor();
  await page.reload();
  await page.getByText("Nothing is waiting.").waitFor();
  const stored = await page.evaluate(() => [
    location.hash,
    document.cookie,
    localStorage.length,
    sessionStorage.length,
  ]);
  expect([stored, channel.attended()]).toEqual([["", "", 0, 0], true]);
  await (await open(used)).getByText("That link was used already").waitFor();

  await button(page, "Sign out").click();
  await page.getByText("Signed out").waitFor();
  await until("the page to leave", () => !channel.attended());
  await page.goto(link());
  await page.getByText("Nothing is waiting.").waitFor();
});

test("the token reaches no file of the browser's profile", async () => {
  const { box, link, origin } = await serveDashboard();
  const profile = join(box.root, "profile");
  const browser = await chromium.launchPersistentContext(profile, launchOptions());
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const [signIn] = await Promise.all([page.waitForResponse("**/api/session"), page.goto(link())]);
  const { token } = await signIn.json();
  await page.getByText("Nothing is waiting.").waitFor();
  await page.reload();
  await page.getByText("Nothing is waiting.").waitFor();
  await browser.close();
  expect(filesHolding(profile, origin)).not.toEqual([]);
  expect(filesHolding(profile, token)).toEqual([]);
});
