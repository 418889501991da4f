// What doctor says of a settings file is worth only as much as its agreement with the real client.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findAgent } from "../../src/agents/agents.ts";
import { decisions } from "../support/service.ts";
import { gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

const OFF_SWITCHES = {
  claude: [".claude/settings.json", { disableAllHooks: true }],
  droid: [".factory/hooks.json", { hooksDisabled: true }],
  gemini: [".gemini/settings.json", { hooksConfig: { enabled: false } }],
  copilot: [".github/copilot/settings.json", { disableAllHooks: true }],
};

/** Whether the hook fires in the client, and whether doctor finds fault with `file`. */
async function examine({ box, start, touch }, file) {
  await start([touch]).finished;
  const fired = (await decisions(box)).length > 0;
  const { findings } = JSON.parse((await box.cli(["doctor", "--json"])).stdout);
  return { fired, faulted: findings.some(({ status, message }) => status === "fail" && message.includes(file)) };
}

describe.each(Object.keys(programs))("%s", (name) => {
  const { folder, file: fileName, tolerates } = findAgent(name).settings;

  test.each([
    ["CRLF", true, (text) => text.replaceAll("\n", "\r\n")],
    ["a BOM", tolerates.includes("bom"), (text) => `\uFEFF${text}`],
    ["a comment", tolerates.includes("comments"), (text) => text.replace("{", "{ // mine")],
    ["a trailing comma", false, (text) => text.replace(/\s*}\s*$/, ",\n}\n")],
  ])("settings with %s load: %s", async (_, loads, edit) => {
    const agent = await gatedAgent(name);
    const file = join(agent.box.userHome, folder, fileName);
    agent.box.write(file, edit(readFileSync(file, "utf8")));
    expect(await examine(agent, file)).toEqual({ fired: loads, faulted: !loads });
  });

  test.runIf(name in OFF_SWITCHES)("a project can switch hooks off, and doctor says so", async () => {
    const agent = await gatedAgent(name);
    const [path, settings] = OFF_SWITCHES[name];
    const file = join(agent.box.project, path);
    agent.box.write(file, settings);
    expect(await examine(agent, file)).toEqual({ fired: false, faulted: true });
  });
});
