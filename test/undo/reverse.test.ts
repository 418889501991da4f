import { expect, test } from "vitest";
import { checkSeed } from "./model/reverse.ts";

test("undoing random commands in reverse gives back the same bytes, index and refs", async () => {
  const kinds = [];
  for (const seed of [1, 2, 3, 4, 5, 6]) kinds.push(...(await checkSeed(seed)));
  expect(kinds.length).toBeGreaterThan(6);
});
