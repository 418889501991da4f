import { expect, test } from "vitest";
import { suggestions } from "../../../src/service/grants/suggestions.ts";
import { riskShown } from "../../../src/store/migrate-collections.ts";
import { openLog } from "../../store/record/open-log.ts";
import { decision, origin } from "../../store/record/samples.ts";

const where = { machine: "laptop", project: origin.project };

test("a released grant has the risk of its card, or else that of its plainest use", async () => {
  const at = Date.now();
  const { log } = await openLog([
    decision({ outcome: "approved", at, pattern: "git pull *", risk: "low" }),
    decision({ outcome: "approved", at: at - 60_000, pattern: "git commit *", risk: "medium" }),
  ]);
  const riskOf = (pattern, createdAt = at, highRisk = false) =>
    riskShown({ ...where, id: "a", pattern, createdAt, highRisk, by: "Owner", uses: 0 }, log.database);
  expect(await riskOf("git pull *")).toBe("low");
  expect(await riskOf("git commit *", at - 60_000)).toBe("medium");
  expect(await riskOf("git commit *")).toBe("low");
  expect(await riskOf("git tag *")).toBe("medium");
  expect(await riskOf("git push -f", at, true)).toBe("high");
});

test("a capability or pattern is suggested once approved twice, if never denied and no high-risk pattern", async () => {
  const approved = (times, fields) => Array.from({ length: times }, () => decision({ outcome: "approved", ...fields }));
  const capability = { id: "delete-build-output", label: "deleting build output" };
  const { log } = await openLog([
    ...approved(2, { pattern: "twice *", risk: "low" }),
    ...approved(3, { pattern: "thrice *", risk: "medium" }),
    ...approved(2, { pattern: "rm -r dist", capability, risk: "high" }),
    ...approved(2, { pattern: "rm -r build", capability, risk: "high" }),
    ...approved(1, { pattern: "once *" }),
    ...approved(1, { pattern: "once *", project: "/other" }),
    ...approved(2, { pattern: "risky *", risk: "high" }),
    ...approved(2, { pattern: "disputed *" }),
    ...approved(1, { pattern: "disputed *", outcome: "denied" }),
    ...approved(2, {}),
  ]);
  expect(await suggestions(log, { stands: () => false })).toEqual([
    { ...where, terms: { capability }, count: 4 },
    { ...where, terms: { pattern: "thrice *", risk: "medium" }, count: 3 },
    { ...where, terms: { pattern: "twice *", risk: "low" }, count: 2 },
  ]);
});
