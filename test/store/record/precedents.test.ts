import { expect, test } from "vitest";
import { prune } from "../../../src/store/record/prune.ts";
import { machinesSeen } from "../../../src/store/record/queries/machines.ts";
import { recentRefusals, unseenSubjects } from "../../../src/store/record/queries/precedents.ts";
import { collect, openLog } from "./open-log.ts";
import { daysAgo, decision, origin, step } from "./samples.ts";

test("recent refusals are this project's denials of the past week, each command with its latest note", async () => {
  const denied = (command, days, fields) => decision({ outcome: "denied", command, at: daysAgo(days), ...fields });
  const { log } = await openLog([
    denied("git push", 1, { note: "Open a PR." }),
    denied("git push", 3, { note: "Not yet." }),
    denied("npm publish", 2),
    denied("old", 8),
    denied("elsewhere", 1, { project: "/other" }),
    denied("by a rule", 1, { outcome: "blocked" }),
  ]);
  await log.append(denied("other machine", 0), "server");
  expect(await recentRefusals(log, { machine: "laptop", project: origin.project })).toEqual([
    { command: "git push", note: "Open a PR." },
    { command: "npm publish" },
  ]);
  expect((await machinesSeen(log)).map(({ machine }) => machine)).toEqual(["server", "laptop"]);
});

test("a host or package is new until a command that had it was let through", async () => {
  const [known, refused] = ["a.example", "b.example"].map((value) => ({ kind: "host", value }));
  const namesake = { kind: "package", value: "a.example" };
  const { log } = await openLog([
    decision({ outcome: "approved", subjects: [known, known] }),
    decision({ outcome: "denied", subjects: [refused] }),
  ]);
  const asked = [known, refused, namesake, refused, { kind: "branch", value: "main" }];
  expect(await unseenSubjects(log, asked)).toEqual([refused, namesake]);
});

test("pruning forgets steps first and events later, with all that indexed them", async () => {
  const subjects = [{ kind: "host", value: "old.example" }];
  const { log } = await openLog([
    ...Array.from({ length: 1100 }, () => decision({ at: daysAgo(91), subjects })),
    { type: "custom", at: daysAgo(91) },
    { type: "step", at: daysAgo(31), request: "middle", step: step() },
    decision({ id: "middle", at: daysAgo(31), steps: [step()] }),
    decision({ id: "fresh", at: daysAgo(29), steps: [step()] }),
  ]);
  await prune(log, { keepStepsDays: 30, keepEventsDays: 90 }, Date.now());
  expect(await collect(log.replay())).toMatchObject([
    { id: "middle", steps: [] },
    { id: "fresh", steps: [{ name: "classify" }] },
  ]);
  const counts = "SELECT (SELECT count(*) FROM decisions) AS decisions, (SELECT count(*) FROM subjects) AS subjects";
  expect(await log.database.query("SELECT text FROM texts")).toHaveLength(2);
  expect(await log.database.query(counts)).toEqual([{ decisions: 2, subjects: 0 }]);
});
