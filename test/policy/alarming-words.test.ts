import { expect, test } from "vitest";
import { isTooBoldForGrant } from "../../src/policy/alarming-words.ts";
import { judge } from "./judge.ts";

test.each([
  ["release", "publish"],
  ["deploy", "publish"],
  ["rollout", "publish"],
  ["terminate", "destroy"],
  ["del", "destroy"],
])("%s alarms alike as a verb, as a task's name and in a grant", (word, rule) => {
  expect([judge(`frob ${word}`).rule, judge(`rake ${word}`).rule]).toEqual([rule, rule]);
  expect(isTooBoldForGrant(word)).toBe(true);
});

test.each(["frob serve --release", "frob build --config release", "frob release list", "frob deployments"])(
  "%s tells of no harm",
  (command) => expect(judge(command).rule).toBe("unknown-program"),
);

test("a name counts with a prefix or an ending, but a short word only whole", () => {
  const rules = ["predeploy", "deletions", "wip", "delta", "shipping"].map((name) => judge(`rake ${name}`).rule);
  expect(rules).toEqual(["publish", "destroy", "project-work", "project-work", "project-work"]);
});
