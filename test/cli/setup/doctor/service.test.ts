import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../../../support/fixtures.ts";
import { gate } from "../../../support/gate.ts";
import { until } from "../../../support/sandbox.ts";
import { Refused } from "../../../support/telegram/rules.ts";
import { startTelegram, TOKEN } from "../../../support/telegram/server.ts";

const reaches = (service, state) =>
  until(`Telegram to be ${state}`, async () => (await service.status()).telegram.state === state);

test("with the hook installed and the service connected, all is well", async () => {
  const { box, service, telegram } = await gate();
  await box.cli(["install"]);
  await reaches(service, "ok");
  const { code, stdout } = await box.cli(["doctor"]);
  expect(stdout).toMatch(/^(ok .*\n)+$/);
  expect([code, telegram.messages]).toEqual([0, []]);
});

test.each([
  ["bad-token", new Refused(401, "Unauthorized"), /fail {2}Telegram refuses the bot token.\n.*BotFather/],
  [
    "conflict",
    new Refused(409, "Conflict: terminated by other getUpdates request"),
    /fail {2}A second poller.*\n.*Stop/,
  ],
  ["down", new Refused(502, "Bad Gateway"), /fail {2}Telegram cannot be reached.\n.*HTTPS_PROXY/],
])("a running service's trouble with Telegram is found: %s", async (state, fault, finding) => {
  const { box, service, telegram } = await gate();
  await box.cli(["install"]);
  telegram.fail("*", fault);
  await reaches(service, state);
  expect(await box.cli(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(finding) });
});

test.each([
  ["pause", /warn {2}Approvals are paused.*\n.*resume/],
  ["stop", /warn {2}The service needs a look.\n.*Sessions are stopped.*resume/],
])("a forgotten %s is found", async (word, finding) => {
  const { box, telegram } = await gate();
  await telegram.ask(word);
  expect((await box.cli(["doctor"])).stdout).toMatch(finding);
});

test("a chat that the bot cannot write to is found", async () => {
  const { box, service, telegram, run } = await gate();
  telegram.fail("sendMessage", new Refused(403, "Forbidden: bot was blocked by the user"));
  run("npm install express");
  await reaches(service, "cannot-send");
  expect((await box.cli(["doctor"])).stdout).toMatch(/fail {2}The bot cannot write to your chat.\n.*Unblock/);
});

test.each([
  [TOKEN, "ok    Telegram accepts the token"],
  ["1:revoked", "fail  Telegram refuses the bot token"],
])("a stopped service is found, and the token is checked without taking updates (%#)", async (token, finding) => {
  const box = sandbox();
  const telegram = await startTelegram();
  onTestFinished(telegram.close);
  await box.cli(["install"]);
  const { code, stdout } = await box.cli(["doctor"], { env: { ...telegram.env, TELEGRAM_BOT_TOKEN: token } });
  expect(stdout).toMatch(/fail {2}The tapgate service is not running.*\n.*tapgate service install/);
  expect(stdout).toContain(finding);
  expect(stdout).not.toContain(token);
  expect([code, telegram.calls.map(({ method }) => method)]).toEqual([1, ["getMe"]]);
});
