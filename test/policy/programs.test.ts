import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/base/config/config.ts";
import { programNames, TABLES, traitsOf } from "../../src/policy/programs/index.ts";
import { judge } from "./judge.ts";

const entries = TABLES.flatMap((table) => table());

test("no program is listed twice", () => {
  const names = programNames();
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

test("traits for only some names stand in the entry of those names", () => {
  const strays = entries.flatMap(({ names, only = {} }) =>
    Object.keys(only).flatMap((some) => some.split(" ").filter((name) => !names.split(" ").includes(name))),
  );
  expect(strays).toEqual([]);
  expect([traitsOf("bun").interprets, traitsOf("yarn").interprets]).toEqual([true, undefined]);
});

test("a program of which only traits are known is judged as unknown", () => {
  expect(traitsOf("argocd").grants).toBe("exact");
  expect(judge("argocd app sync shop")).toMatchObject({ decision: "ask", rule: "unknown-program" });
});

test.each([
  ["ninja -t browse", "ninja is given browse, which tapgate does not know."],
  ["less '+!id' a", "less is given '+!id', which tapgate does not know."],
  ["nm -S @flags", "nm is given @flags, which tapgate does not know."],
  ["date 0101 0202", "date sets the clock."],
  ["phpcs --runtime-set php_path x", "phpcs php_path runs another program."],
  ["vite --host", "vite --host can open the dev server to other machines."],
])("a rule about words names its cause in %s", (command, reason) => {
  expect(judge(command).reason).toBe(reason);
});
