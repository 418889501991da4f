import { expect, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";

test("install says what goes to the chat besides commands, and how to turn that off", async () => {
  const box = sandbox();
  const said = async (...args) => (await box.cli(["install", ...args])).stdout;
  expect(await said()).toMatch(/your chat gets .*diffs.*last message.*"relay" in /s);
  expect(await said("--host", "droid")).not.toContain("diffs");
  box.configure({ relay: [] });
  expect(await said()).not.toContain("your chat gets");
});
