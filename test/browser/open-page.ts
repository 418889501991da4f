import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const ARGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"];

/** Playwright scrolls when it retries a click, which moves the cards under the pointer. This leaves nothing to scroll. */
const TALL = { width: 1280, height: 2000 };

const onPath = (name: string) =>
  process.env.PATH.split(delimiter)
    .map((dir) => join(dir, name))
    .find((path) => existsSync(path));

/** Firefox joins in where it is installed. Later versions of playwright-core send it commands that it does not know. */
export const BROWSERS = onPath("firefox-esr") ? ["chromium", "firefox"] : ["chromium"];

export function launchOptions() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  if (!executablePath) throw new Error("Put chromium on PATH, or name a browser in CHROMIUM.");
  return { executablePath, args: ARGS };
}

export const linkFrom = async (telegram) => /http\S+/.exec((await telegram.ask("dashboard")).text)[0];
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const cardOf = (page, text) => page.locator(".request", { hasText: text });

/** Starts a browser for a test file. A page that throws, breaks the CSP or calls another origin fails its test. */
export function useBrowser(name = "chromium") {
  let browser;
  beforeAll(async () => {
    browser = await (name === "firefox"
      ? firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr") })
      : chromium.launch(launchOptions()));
  });
  afterAll(() => browser?.close());

  /** With `beside`, it is another tab of that page's window. */
  return async (link, { beside = undefined, ...options } = {}) => {
    const context = beside?.context() ?? (await browser.newContext({ viewport: TALL, ...options }));
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (sent) => new URL(sent.url()).origin !== new URL(link).origin && faults.push(sent.url()));
    onTestFinished(async () => {
      await (beside ? page : context).close();
      expect(faults).toEqual([]);
    });
    await page.goto(link);
    return page;
  };
}
