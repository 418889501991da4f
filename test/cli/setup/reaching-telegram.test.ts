import { Api } from "grammy";
import { expect, onTestFinished, test } from "vitest";
import { beginPairing } from "../../../src/channels/telegram/pairing.ts";
import { sandbox } from "../../support/fixtures.ts";
import { startProxy } from "../../support/proxies.ts";
import { until } from "../../support/sandbox.ts";
import { startService } from "../../support/service.ts";
import { OWNER, startTelegram, TOKEN } from "../../support/telegram/server.ts";

async function start() {
  const telegram = await startTelegram();
  onTestFinished(telegram.close);
  return { telegram, box: sandbox() };
}

const connected = (service) => until("Telegram", async () => (await service.status()).telegram.state === "ok");

test.each([
  ["https_proxy", "http"],
  ["HTTPS_PROXY", "socks5h"],
  ["ALL_PROXY", "socks5h"],
  ["all_proxy", "http"],
])("the service reaches Telegram through %s with %s", async (name, kind) => {
  const { telegram, box } = await start();
  const proxy = await startProxy(kind, telegram.url);
  const env = { ...telegram.env, TELEGRAM_API_ROOT: "http://telegram.invalid:8081", [name]: proxy.url };
  await connected(await startService(box, env));
  expect(new Set(proxy.asked)).toEqual(new Set(["telegram.invalid:8081"]));
});

test.each([
  ["", true],
  ["no_proxy=example.org, 127.0.0.1", false],
  ["NO_PROXY=*", false],
])("a proxy in .env needs no scheme, and with `%s` its use is %s", async (line, isUsed) => {
  const { telegram, box } = await start();
  const proxy = await startProxy("http", telegram.url);
  box.write(box.home.env, `https_proxy=${new URL(proxy.url).host}\n${line}`);
  await connected(await startService(box, telegram.env));
  expect(proxy.asked.length > 0).toBe(isUsed);
});

test("a proxy that cannot be used is refused by name, and only where there is a bot", async () => {
  const { telegram, box } = await start();
  const env = { ALL_PROXY: "gopher://me:secret@127.0.0.1:1" };
  const { code, stderr } = await box.cli(["serve"], { env: { ...telegram.env, ...env } });
  expect([code, stderr.includes("secret")]).toEqual([1, false]);
  expect(stderr).toContain("ALL_PROXY must be an address");
  expect((await (await startService(box, env)).status()).telegram.state).toBe("off");
});

test("a bot that was last used for something else pairs, and greets its owner", async () => {
  const { telegram } = await start();
  await new Api(TOKEN, { apiRoot: telegram.url }).getUpdates({ allowed_updates: ["channel_post"] });
  const { link, owner } = await beginPairing({ token: TOKEN, apiRoot: telegram.url }, "gate_test_bot");
  telegram.say(`/start ${new URL(link).searchParams.get("start")}`);
  expect(await owner()).toMatchObject({ chatId: OWNER.id, userId: OWNER.id });
  expect(telegram.messages).toMatchObject([{ chat: { id: OWNER.id }, text: expect.stringMatching(/^Paired/) }]);
});

test("a webhook is reported before any link is shown", async () => {
  const { telegram } = await start();
  await new Api(TOKEN, { apiRoot: telegram.url }).setWebhook(telegram.url);
  await expect(beginPairing({ token: TOKEN, apiRoot: telegram.url }, "bot")).rejects.toThrow("webhook");
});
