import { expect, test } from "vitest";
import { describeLimits, fitsLimits } from "../../src/wire/form-limits.ts";

test.each([
  ["^[A-Z]{3}-\\d+$", "ABC-12", true],
  ["^[A-Z]{3}-\\d+$", "abc", false],
  ["^\\p{L}+$", "Prüfung", true],
  ["^a\\-b$", "a+b", false],
  ["(?P<name>a)", "b", true],
  ["^(a+)+$", `${"a".repeat(60)}!`, false],
])("the pattern %s takes %j: %s", (pattern, text, fits) => {
  expect(fitsLimits({ pattern }, { options: [], text })).toBe(fits);
});

test("the owner is told the pattern", () => {
  expect(describeLimits({ pattern: "^\\d+$", maxLength: 4 })).toBe("text that matches ^\\d+$, at most 4 characters");
});
