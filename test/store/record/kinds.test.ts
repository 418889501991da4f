import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exportCsv } from "../../../src/service/archive/export.ts";
import { recentRefusals } from "../../../src/store/record/queries/precedents.ts";
import { findRuns } from "../../../src/store/record/queries/runs.ts";
import { readStats } from "../../../src/store/record/queries/stats.ts";
import { readTrail } from "../../../src/store/record/queries/trail.ts";
import { runLine, runParagraph, trailText } from "../../../src/store/record/text/runs.ts";
import { statsText } from "../../../src/store/record/text/stats.ts";
import { decisionOn } from "../../../src/wire/decision.ts";
import { askRequest } from "../../../src/wire/request.ts";
import { askRequestFor } from "../../support/requests.ts";
import { openLog } from "./open-log.ts";

const question = (text) => ({ text, options: [], multiSelect: false });
const file = (path) => ({ path, added: 3, removed: 1 });

const REQUESTS = [
  [{ kind: "command", command: "npm publish" }, "denied"],
  [{ kind: "edit", tool: "Edit", files: [file("/etc/a"), file("/etc/b")] }, "denied"],
  [
    {
      kind: "tool",
      tool: "WebFetch",
      arguments: [
        { name: "url", value: "a.example" },
        { name: "prompt", value: "Sum up" },
      ],
    },
    "approved",
  ],
  [
    { kind: "question", tool: "AskUserQuestion", questions: [question("Which store?"), question("Cache?")] },
    "approved",
    "Redis; No",
  ],
  [{ kind: "plan", tool: "ExitPlanMode", plan: "# Move to Redis\n\n1. Add the adapter" }, "denied", "Tests first"],
];

function everyKind() {
  return openLog(
    REQUESTS.map(([fields, outcome, note], index) => {
      const unjudged = fields.kind !== "command" && { parts: [] };
      const request = askRequest.parse(askRequestFor("", { ...fields, ...unjudged, id: fields.kind }));
      return decisionOn(request, { outcome, note, by: "Owner", at: Date.now() - 10 + index, waitedMs: 1000 });
    }),
  );
}

test("history and log say what each request was about and how it ended", async () => {
  const { runs } = await findRuns((await everyKind()).log, { limit: 10 });
  expect(runs.map((run) => runParagraph(run).replace(/ · .*/, ""))).toEqual([
    "❌ Plan: Move to Redis\nsent back by Owner",
    "✅ Question: Which store? Cache?\n→ Redis; No\nanswered by Owner",
    "✅ WebFetch url: a.example, prompt: Sum up\napproved by Owner",
    "❌ Edit /etc/a (+3 −1), Edit /etc/b (+3 −1)\ndenied by Owner",
    "❌ npm publish\ndenied by Owner",
  ]);
  expect(runLine(runs[0])).toMatch(/ plan {2}sent back +Owner +Plan: Move to Redis$/);
});

test("a trail shows the whole plan, or a question's answers, and no risk that nobody rated", async () => {
  const { log } = await everyKind();
  const [plan, asked] = [trailText(await readTrail(log, "plan")), trailText(await readTrail(log, "question"))];
  expect(plan).toContain("│ 1. Add the adapter\n\nKind      plan\nOutcome   sent back by Owner\nNote      Tests first");
  expect(asked).toContain("│ Cache?\n\nKind      question\nOutcome   answered by Owner\nAnswer    Redis; No");
  expect(plan + asked).not.toContain("risk");
});

test("stats count the kinds, and list the others by their tool", async () => {
  const { log } = await everyKind();
  const stats = await readStats(log, "7d");
  expect(statsText(stats)).toMatch(/Asked about\nCommands +1\nEdits +1\nTools +1\nQuestions +1\nPlans +1\n/);
  expect(stats.topAsks.map(({ command }) => command)).toEqual([
    "AskUserQuestion",
    "Edit",
    "ExitPlanMode",
    "WebFetch",
    "npm publish",
  ]);
});

test("each row of the CSV names its kind", async () => {
  const { home, log } = await everyKind();
  const csv = readFileSync((await exportCsv(home, log)).path, "utf8");
  expect(csv.match(/(?<=,")\w+(?="$)/gm)).toEqual(["kind", "command", "edit", "tool", "question", "plan"]);
});

test("an agent is not warned off a plan that was only sent back", async () => {
  const refusals = await recentRefusals((await everyKind()).log, { machine: "laptop", project: "/project" });
  expect(refusals.map(({ command }) => command.slice(0, 11))).toEqual(["Edit /etc/a", "npm publish"]);
});
