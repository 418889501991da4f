import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { HttpError } from "grammy";
import { expect, test } from "vitest";
import { createLogs } from "../../../src/store/record/logger.ts";
import { sandbox } from "../../support/fixtures.ts";

test("a line names its module and holds no token, however deep in an error it lay", async () => {
  const { home } = sandbox();
  const logs = createLogs(home, ["12:short", 'pa"ss', ""]);
  const unlisted = `987654321:${"Ab-_9".repeat(7)}`;
  const err = new HttpError("failed", new Error("request to http://127.0.0.1/bot12:short/getMe failed"));
  logs.logger("telegram").error({ err, url: "bot12%3Ashort", other: unlisted }, 'with pa"ss');
  await logs.close();
  const text = readFileSync(join(home.logs, "tapgate.log"), "utf8");
  expect(JSON.parse(text)).toMatchObject({ level: "error", module: "telegram", msg: "with [hidden]" });
  expect(text).toContain("/bot[hidden]/getMe");
  expect(text).not.toMatch(/short|Ab-_9/);
});

test("the files stay few, bounded and private", async () => {
  const { home } = sandbox();
  for (let run = 0; run < 8; run++) {
    const logs = createLogs(home, []);
    for (let line = 0; line < 400; line++) logs.logger("load").info("x".repeat(10_000));
    await logs.close();
  }
  const files = readdirSync(home.logs).map((name) => statSync(join(home.logs, name)));
  expect(files.map(({ mode }) => mode & 0o777)).toEqual([0o600, 0o600, 0o600, 0o600]);
  expect(Math.max(...files.map(({ size }) => size))).toBeLessThan(5.1 * 1024 * 1024);
});

test.each([
  ["its folder", (box) => box.write(box.home.logs, "a file")],
  [
    "its file",
    ({ home }) => {
      mkdirSync(home.logs, { recursive: true });
      symlinkSync("tapgate.log", join(home.logs, "tapgate.log"));
    },
  ],
])("logging carries on quietly where %s cannot be written", async (_, spoil) => {
  const box = sandbox();
  spoil(box);
  const logs = createLogs(box.home, []);
  logs.logger("any").info("lost");
  await expect(logs.close()).resolves.toBeUndefined();
});
