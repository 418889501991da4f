import { expect, test } from "vitest";
import { findRuns, parseRunFilter } from "../../../src/store/record/queries/runs.ts";
import { readTrail } from "../../../src/store/record/queries/trail.ts";
import { openLog } from "./open-log.ts";
import { decision, result, step } from "./samples.ts";

const MARCH_2 = new Date(2026, 2, 2).getTime();

test.each([
  [{}, "cba"],
  [{ agent: "codex" }, "b"],
  [{ project: "/other" }, "c"],
  [{ outcome: "denied", session: "s2" }, "b"],
  [{ machine: "server" }, ""],
  [{ text: "PUSH" }, "b"],
  [{ text: " push " }, "b"],
  [{ text: " " }, "cba"],
  [{ text: "s", agent: "codex", before: "c", subject: "origin ", since: "2026-03-02" }, "b"],
  [{ from: String(MARCH_2) }, "cb"],
  [{ from: String(MARCH_2 - 1), to: String(MARCH_2) }, "a"],
  [{ text: "%" }, "c"],
  [{ subject: "origin" }, "b"],
  [{ date: "2026-03-02" }, "cb"],
  [{ until: "2026-03-01" }, "a"],
  [{ since: "2026-03-03" }, ""],
  [{ limit: "1", before: "c" }, "b"],
])("the filter %j finds %j", async (filter, ids) => {
  const at = MARCH_2;
  const push = { command: "git push", subjects: [{ kind: "remote", value: "origin" }] };
  const { log } = await openLog([
    decision({ id: "a", at: at - 1 }),
    decision({ id: "b", at, agent: "codex", session: "s2", outcome: "denied", ...push }),
    decision({ id: "c", at, project: "/other", command: "date +%s" }),
  ]);
  const { runs, next } = await findRuns(log, parseRunFilter(filter));
  expect(runs.map(({ id }) => id).join("")).toBe(ids);
  expect(next).toBe("limit" in filter ? "b" : null);
});

test.each([{ limit: "0" }, { limit: "many" }, { since: "2026-02-30" }, { outcome: "yes" }, { from: "noon" }])(
  "the filter %j is refused by name",
  (filter) => expect(() => parseRunFilter(filter)).toThrow(`${Object.keys(filter)}: `),
);

test.each([
  ["after", "nul"],
  ["before\0after", "nul"],
  ["\\u0000 spelt", "spelt"],
  ["\\\0both", "both"],
  ['"quoted"\nnpm', "escapes"],
  ["nnpm", ""],
])("a search for %j sees through NULs and JSON's escapes", async (text, id) => {
  const commands = { nul: "before\0after", spelt: "echo \\u0000 spelt", both: "\\\0both", escapes: 'a "Quoted"\nnpm' };
  const { log } = await openLog(Object.entries(commands).map(([id, command]) => decision({ id, command })));
  const { runs } = await findRuns(log, parseRunFilter({ text }));
  expect(runs.map((run) => run.id).join()).toBe(id);
});

test.each([
  ["überprüfung", "german"],
  ["ÜBERPRÜFUNG [A]*", "german"],
  ["überprüfung ?", ""],
  ["über*ung", ""],
  ["привет мир", "russian"],
  ["οδος", "greek"],
  ["ΟΔΟΣ", "greek"],
  ["STRAßE", "street"],
  ["日本", "street"],
])("a search for %j ignores case in any alphabet, and knows no wildcards", async (text, id) => {
  const commands = { german: "echo Überprüfung [a]*", russian: "Привет МИР", greek: "Οδος", street: "Straße 日本" };
  const { log } = await openLog(Object.entries(commands).map(([id, command]) => decision({ id, command })));
  const { runs } = await findRuns(log, parseRunFilter({ text }));
  expect(runs.map((run) => run.id).join()).toBe(id);
});

test("each result belongs to the decision just before it, in its own session and machine", async () => {
  const call = "same";
  const { log } = await openLog([
    decision({ id: "denied", at: 10, call, outcome: "denied" }),
    decision({ id: "failed", at: 20, call }),
    result({ at: 20, call, ok: false }),
    decision({ id: "passed", at: 30, call }),
    result({ at: 35, call }),
    decision({ id: "running", at: 40, call }),
    result({ at: 45, call, session: "s2" }),
    decision({ id: "skewed", at: 50, call: "other" }),
    result({ at: 48, call: "other" }),
  ]);
  await log.append(result({ at: 46, call }), "server");
  const ok = async (id) => (await readTrail(log, id)).result?.ok;
  const ids = ["denied", "failed", "passed", "running", "skewed"];
  expect(await Promise.all(ids.map(ok))).toEqual([undefined, false, true, undefined, true]);
});

test("`log` lists decisions, and `log ID` tells why one ran, with no way to drive the terminal", async () => {
  const at = Date.UTC(2026, 2, 1, 12);
  const approval = { outcome: "approved", by: "owner", waitedMs: 4000, rule: "push", reason: "It pushes." };
  const steps = [step({ at })];
  const { box } = await openLog([
    decision({ id: "first", at: at + 4002, call: "c", command: "git push\n\x1b[2Jls", steps, ...approval }),
    { type: "step", request: "first", step: step({ at: at + 5, kind: "api-call", name: "sendMessage" }) },
    result({ at: at + 5000, call: "c", ok: false, durationMs: 900 }),
    decision({ id: "second", at: at + 9000 }),
    { type: "notice", at, message: "Paused." },
  ]);
  const log = (...args) => box.cli(["log", ...args], { env: { TZ: "UTC" } });
  expect((await log()).stdout).toMatchInlineSnapshot(`
    "2026-03-01 12:00:09  second  allowed      read-only             ls
    2026-03-01 12:00:04  first  approved     owner                 git push\\n\\u{001B}[2Jls
    "
  `);
  expect((await log("first")).stdout).toMatchInlineSnapshot(`
    "│ git push
    │ \\u{001B}[2Jls

    Outcome   approved by owner
    Rule      push (low risk)
    Reason    It pushes.
    Waited    4 s
    Result    failed
    Time      2026-03-01 12:00:04
    Agent     claude, Bash
    Machine   laptop
    Session   s1
    Project   /srv/shop

           +0 ms  ✓  decision    classify                    2 ms
           +2 ms  ✓  decision    wait for a person            4 s  approved by owner
           +5 ms  ✓  api-call    sendMessage                 2 ms
          +4.1 s  ✗  error       run                       900 ms  failed
    "
  `);
  expect(JSON.parse((await log("--limit", "1", "--json")).stdout)).toMatchObject([{ id: "second" }]);
  expect((await log("--notices")).stdout).toBe("2026-03-01 12:00:00  laptop  Paused.\n");
  expect(await log("third")).toMatchObject({ code: 1, stderr: expect.stringContaining("No decision has the id") });
});
