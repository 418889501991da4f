import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/base/config/config.ts";
import { TABLES } from "../../src/policy/programs/index.ts";
import { judge } from "./judge.ts";

const entries = TABLES.flatMap((table) => table());

test("no program is listed twice", () => {
  const names = entries.flatMap((entry) => entry.names.split(" "));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

describe.each(entries)("$names", ({ allows = [], relaxes = [], asks = [], denies = [] }) => {
  test("judges its examples as it says", () => {
    const wrong = [
      ...allows.map((command) => [command, /allow allow$/] as const),
      ...relaxes.map((command) => [command, /^ask ask allow$/] as const),
      ...asks.map((command) => [command, /^ask ask ask$/] as const),
      ...denies.map((command) => [command, /^deny deny deny$/] as const),
    ].flatMap(([command, expected]) => {
      const verdicts = PROFILES.map((profile) => judge(command, { profile }));
      const decisions = verdicts.map(({ decision }) => decision).join(" ");
      return expected.test(decisions) ? [] : `${command} => ${decisions}: ${verdicts[2]?.reason}`;
    });
    expect(wrong).toEqual([]);
    expect(allows.length + relaxes.length + asks.length + denies.length).toBeGreaterThan(0);
  });
});

test.each([
  ["gh pr --frob=x list", "ask"],
  ["svn --diff-cmd=x diff", "ask"],
  ["cargo --color=always test", "allow"],
  ["hg --no-color status", "allow"],
  ["cargo --color=/tmp/x test", "ask"],
  ["ruff format --check", "allow"],
  ["ruff format --check --no-check", "ask"],
  ["ruff format --check --check=false", "ask"],
  // The table may be wrong that a flag takes a value, and then the next word is a flag of its own.
  ["node --test --test-timeout --frob", "ask"],
])("in any entry, %s gets %s", (command, decision) => {
  expect(judge(command).decision).toBe(decision);
});
