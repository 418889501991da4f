import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { withoutValue, withValue } from "../../../src/base/config/json-edit.ts";

test("removing any item of a list, however it is laid out, keeps the other items and every comment", () => {
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " // note\n", " /* note */ ");
  const item = fc.tuple(gap, gap);
  fc.assert(
    fc.property(
      fc.array(item, { minLength: 2, maxLength: 4 }),
      fc.nat(),
      fc.constantFrom("", ",", ",\n"),
      (gaps, pick, end) => {
        const text = `{"list": [${gaps.map(([before, after], index) => `${before}{"n": ${index}}${after}`).join(",")}${end}]}`;
        const removed = pick % gaps.length;
        const edited = withoutValue(text, ["list", removed]);

        const errors = [];
        const list = gaps.map((_, n) => ({ n })).filter(({ n }) => n !== removed);
        expect(parse(edited, errors, { allowTrailingComma: end !== "" })).toEqual({ list });
        expect(errors).toEqual([]);
        expect(edited.split("note").length).toBe(text.split("note").length);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ['{\n  "a": [\n    1 // one\n  ]\n}', ["a", -1], '{\n  "a": [\n    1, // one\n    2\n  ]\n}'],
  ['{\r\n  "a": 1, /* one */\r\n}', ["b"], '{\r\n  "a": 1, /* one */\r\n  "b": 2,\r\n}'],
  ['{\n  "a": [1] // one\n}', ["b"], '{\n  "a": [\n    1\n  ], // one\n  "b": 2\n}'],
  ['{\n  "a": 1 // one\n}', ["a"], '{\n  "a": 2 // one\n}'],
])("a comment in %j stays with its own value", (text, path, edited) => {
  expect(withValue(text, path, 2)).toBe(edited);
});

test.each([
  '{\n  "model": "opus"\n}\n',
  '{\r\n\t"model": "opus"\r\n}',
  '{\n    // why\n    "model": "opus", // because\n    "env": {},\n}\n',
  '{\n  "hooks": {\n    "Stop": [\n      1\n    ]\n  }\n}',
])("adding a value and removing it gives back %j", (text) => {
  const added = withValue(text, ["hooks", "Start", -1], { a: [1] });
  expect(parse(added).hooks.Start).toEqual([{ a: [1] }]);
  expect(withoutValue(added, ["hooks", "Start", 0])).toBe(text);
});
