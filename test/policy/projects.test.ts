import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PROFILES } from "../../src/base/config/config.ts";
import { token } from "../support/keys.ts";
import { repository } from "../support/repository.ts";
import { judge } from "./judge.ts";

const cases = readFileSync(new URL("../fixtures/projects.jsonl", import.meta.url), "utf8")
  .replaceAll("¤", token)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$kind: $command", ({ command, expect: expected, profile = "standard", committed, files }) => {
  const { cwd, userHome } = repository({ committed, files });
  if (expected.startsWith("never-")) {
    const decisions = PROFILES.map((profile) => judge(command, { profile, cwd, userHome }).decision);
    expect(decisions).not.toContain(expected.replace("never-", ""));
  } else {
    const { decision, reason } = judge(command, { profile, cwd, userHome });
    expect(decision, reason).toBe(expected);
  }
});
