import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PROFILES } from "../../src/base/config/config.ts";
import { judge } from "./judge.ts";

const cases = readFileSync(new URL("../fixtures/verdicts.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$kind: $command", ({ command, expect: expected, profile = "standard" }) => {
  if (expected === "never-allow") {
    expect(PROFILES.map((profile) => judge(command, { profile }).decision)).not.toContain("allow");
  } else expect(judge(command, { profile }).decision).toBe(expected);
});
