import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLine } from "../../src/base/json-line.ts";
import { readSpool } from "../../src/store/record/spool-reader.ts";
import { bounded, MAX_EVENT_BYTES } from "../../src/wire/event-size.ts";
import { auditEvent } from "../../src/wire/events.ts";
import { openLog } from "../store/record/open-log.ts";
import { decision, step } from "../store/record/samples.ts";
import { sandbox } from "../support/fixtures.ts";
import { bashPayload, startHook } from "../support/service.ts";

const TEXT_FIELDS = "agent session subagent project branch call tool command cwd rule reason pattern by note".split(
  " ",
);
const escapes = "\x01".repeat(70_000);

test.each([
  ["one long text", { command: "x".repeat(1e6) }],
  ["characters of four bytes", { reason: "😀".repeat(30_000) }],
  ["a long list", { subjects: Array(20_000).fill({ kind: "host", value: "a.example" }) }],
  [
    "everything at once",
    {
      ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, escapes])),
      subjects: Array(30).fill({ kind: "package", value: escapes }),
      steps: Array(30).fill(step({ kind: "extraction", name: escapes, detail: escapes })),
    },
  ],
])("an event with %s is cut to size, and is still the same event", (_, fields) => {
  const event = decision(fields);
  const cut = bounded(event);
  expect(Buffer.byteLength(jsonLine(cut))).toBeLessThanOrEqual(MAX_EVENT_BYTES);
  expect(auditEvent.parse(cut)).toMatchObject({ id: event.id, at: event.at, outcome: "allowed" });
});

test("an event that fits is left whole", () => {
  const event = decision({ command: "x".repeat(63_000) });
  expect(bounded(event)).toEqual(event);
});

test("the hook spools a huge edit of a protected file cut to size", async () => {
  const box = sandbox();
  const tool_input = { file_path: join(box.project, ".git/hooks/pre-commit"), content: "a line\n".repeat(100_000) };
  await startHook(box, bashPayload(box, "", { tool_name: "Write", tool_input })).answer;
  const spooled = readFileSync(join(box.home.spool, "events.jsonl"), "utf8");
  expect(spooled).toContain("pre-commit");
  expect(spooled.length).toBeLessThan(MAX_EVENT_BYTES + 1000);
});

test("a huge line that an older hook spooled is recorded with both ends of its command", async () => {
  const { box, home, log } = await openLog();
  const events = [decision({ id: "huge", command: `first ${"x".repeat(2e6)} last` }), decision({ id: "next" })];
  box.write(join(home.spool, "events.jsonl"), events.map(jsonLine).join(""));
  await readSpool(home, log);
  expect((await log.get("huge")).command).toMatch(/^first x+… \(1940011 characters left out\) …x+ last$/);
  expect(await log.get("next")).toBeDefined();
});
