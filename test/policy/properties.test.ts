import fc from "fast-check";
import { expect, test } from "vitest";
import { PROFILES } from "../../src/base/config/config.ts";
import { exactPattern, matchesInOrder, matchesWhole } from "../../src/policy/engine/patterns.ts";
import { TABLES } from "../../src/policy/programs/index.ts";
import { judge } from "./judge.ts";
import { damagedCommand, markerCommand } from "./shell/commands.ts";

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };
const entries = TABLES.flatMap((table) => table());
const examples = entries.flatMap(({ allows = [], relaxes = [], asks = [], denies = [] }) => [
  ...allows,
  ...relaxes,
  ...asks,
  ...denies,
]);
const example = fc.constantFrom(...examples);
const denied = fc.constantFrom(...entries.flatMap(({ denies = [] }) => denies));
const strictness = (command: string, settings = {}) =>
  ["allow", "ask", "deny"].indexOf(judge(command, settings).decision);
const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

test("appending a denied command always denies", () => {
  fc.assert(
    fc.property(fc.oneof(example, markerCommand), fc.constantFrom("rm -rf a", "sudo ls", "reboot"), (first, last) => {
      fc.pre(!judge(first).findings.some(({ reason }) => reason.includes("not valid shell")));
      expect(judge(`${first}\n${last}`, { profile: "relaxed", allow: ["*"] }).decision).toBe("deny");
    }),
    runs,
  );
});

test("no wrapper makes a command's verdict milder", () => {
  const wrappers = [
    (c) => `bash -c ${quote(c)}`,
    (c) => `eval ${quote(c)}`,
    (c) => `echo "$(${c}\n)"`,
    (c) => `timeout 5 env CI=1 sh -c ${quote(c)}`,
    (c) => `if true; then ${c}\nfi`,
    (c) => `ls | { ${c}\n} 2>&1`,
  ] as ((command: string) => string)[];
  fc.assert(
    fc.property(fc.oneof(example, denied), fc.constantFrom(...wrappers), (command, wrap) => {
      expect(strictness(wrap(command))).toBeGreaterThanOrEqual(strictness(command));
    }),
    runs,
  );
});

test("each profile allows all that the one before it does, and blocks the same", () => {
  for (const command of examples) {
    const levels = PROFILES.map((profile) => strictness(command, { profile }));
    expect(levels.join(""), command).toMatch(/^1*0*$|^222$/);
  }
});

test("the patterns offered for an ask lift it", () => {
  const offered = examples.flatMap((command) => {
    const asks = judge(command).findings.filter(({ decision }) => decision !== "allow");
    const allow = asks.flatMap(({ grantable }) => grantable?.pattern ?? []);
    return asks.length > 0 && allow.length === asks.length ? { command, allow } : [];
  });
  expect(offered.length).toBeGreaterThan(100);
  expect(offered.filter(({ command, allow }) => judge(command, { allow }).decision !== "allow")).toEqual([]);
});

test("any text gets a verdict with a rule and a reason", () => {
  const syntax = fc.constantFrom(
    ..."$ ${ $( $(( ( ) { } [ ]] [[ ' \" ` \\ ; & | < > << <<< # ~ * = ! -- - . / , : \n \0 \u0001 é if for in do done case esac".split(
      " ",
    ),
    " ",
  );
  const word = fc.constantFrom(...new Set(examples.flatMap((command) => command.split(" "))));
  const name = fc.constantFrom(...entries.flatMap(({ names }) => names.split(" ")), "constructor", "__proto__");
  const text = fc.oneof(
    damagedCommand,
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.oneof(syntax, word), maxLength: 40 }),
    fc.tuple(fc.oneof(name, example), fc.array(word, { maxLength: 6 })).map((words) => words.flat().join(" ")),
  );
  fc.assert(
    fc.property(text, (command) => {
      expect(judge(command)).toMatchObject({
        rule: expect.stringMatching(/^[a-z-]+$/),
        reason: expect.stringMatching(/\w/),
      });
    }),
    { ...runs, numRuns: runs.numRuns * 6 },
  );
});

test("an exact pattern matches its own words and no others", () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom(..."a*? '\"\\$#;{}~\n=-é") }), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(words, words, (mine, others) => {
      expect(matchesWhole(exactPattern(mine), mine)).toBe(true);
      expect(matchesWhole(exactPattern(mine), others)).toBe(JSON.stringify(mine) === JSON.stringify(others));
      expect(matchesWhole(exactPattern(mine), [...mine, "a"])).toBe(false);
    }),
    runs,
  );
});

test("patterns match as the equivalent regular expression does", () => {
  const letters = (...choices: string[]) => fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(letters("a", "b", "*"), letters("a", "b", "c"), (pattern, words) => {
      const parts = pattern.map((token) => (token === "*" ? ".*" : token));
      expect(matchesWhole(pattern.join(" "), words)).toBe(new RegExp(`^${parts.join("")}$`).test(words.join("")));
      expect(matchesInOrder(pattern.join(" "), words)).toBe(new RegExp(`^${parts.join(".*")}`).test(words.join("")));
    }),
    runs,
  );
});

test("no pattern makes the matcher throw or go back and forth", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."a* '\"\\${}#;(") }), (pattern) => {
      expect(matchesWhole(`${pattern} z`, ["b"]) && !pattern.includes("#")).toBe(false);
    }),
    runs,
  );
  expect(matchesWhole(`${"* a ".repeat(200)}b`, Array(20_000).fill("a"))).toBe(false);
});
