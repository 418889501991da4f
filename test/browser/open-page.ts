import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const ARGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"];

export function launchOptions() {
  const onPath = process.env.PATH.split(delimiter).map((dir) => join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Put chromium on PATH, or name a browser in CHROMIUM.");
  return { executablePath, args: ARGS };
}

/** Starts Chromium for a test file. A page that throws, breaks the CSP or calls another origin fails its test. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch(launchOptions());
  });
  afterAll(() => browser?.close());

  return async (link, options) => {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (sent) => new URL(sent.url()).origin !== new URL(link).origin && faults.push(sent.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(link);
    return page;
  };
}
