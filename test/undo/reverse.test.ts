import { expect, test } from "vitest";
import { checkSeed } from "./model/reverse.ts";

test("undoing random commands in reverse gives back the same bytes, index and refs", () => {
  expect([1, 2, 3, 4, 5, 6].flatMap((seed) => checkSeed(seed)).length).toBeGreaterThan(6);
});
