// What the phone sends to the real Claude Code, and what it hears of a usage limit.
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { removeOldSentFiles } from "../../src/wire/courier/sent-files.ts";
import { until } from "../support/sandbox.ts";
import { buttonsOf } from "../support/telegram/server.ts";
import { agentWithPhone } from "./agent.ts";
import { programs } from "./clients.ts";

/** One red pixel. */
const PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const ARGS = ["go", "--permission-mode", "default"];
/** Only a subscription has usage limits. */
const SUBSCRIPTION = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "a-token-for-the-scripted-model" };
const HOUR_MS = 3600_000;

describe.runIf("claude" in programs)("Claude Code", () => {
  test("opens a photo and a document from the phone, and nobody is asked", async () => {
    const { box, telegram, model, open } = await agentWithPhone("claude", { deskGraceSeconds: 0.2 });
    onTestFinished(() => removeOldSentFiles(box.home, Infinity));
    open([], ARGS);
    const replyTo = await telegram.message(/Finished/);
    const readLatest = (request) => {
      const file_path = JSON.stringify(request)
        .match(/\/[\w/]+\/tapgate-file-[\w/.]+/g)
        .at(-1);
      return { name: "Read", input: { file_path } };
    };
    const files = [
      [telegram.attach.photo(Buffer.from(PICTURE, "base64")), /Make it this colour.*"type":"image"/],
      [telegram.attach.document("build log.txt", Buffer.from("the linker gave up")), /the linker gave up/],
    ];
    for (const [file, seen] of files) {
      model.play([readLatest]);
      await telegram.ask(undefined, { ...file, caption: "Make it this colour", replyTo });
      await until("the file to be read", () => model.finished());
      expect(model.heard()).toMatch(seen);
    }
    expect(telegram.messages.flatMap(buttonsOf).join()).not.toContain("Approve");
  });

  test("goes on by itself after a usage limit, as the notice says", { timeout: 240_000 }, async () => {
    const { telegram, model, open } = await agentWithPhone("claude", { deskGraceSeconds: 0.2 });
    model.limitUntil(Date.now() + 15_000);
    open([], ARGS, SUBSCRIPTION);
    await telegram.message(/Usage limit.*resets \d.*will go on by itself/s);
    // It waits up to two minutes past the reset.
    await until("the agent to go on", () => model.finished(), 200_000);
    await telegram.message(/Finished/);
  });

  test.each([
    ["that is switched off", false, HOUR_MS],
    ["the reset is over a day away", true, 30 * HOUR_MS],
  ])("waits at its terminal where %s, as the notice says", async (_, autoContinueAtUsageLimit, waitMs) => {
    const { box, telegram, model, open } = await agentWithPhone("claude");
    box.write(join(box.project, ".claude/settings.json"), { autoContinueAtUsageLimit });
    model.limitUntil(Date.now() + waitMs);
    await open([], ARGS, SUBSCRIPTION).shows("Stop and wait for limit to reset");
    await telegram.message(/Usage limit.*resets.*will not go on by itself/s);
  });
});
