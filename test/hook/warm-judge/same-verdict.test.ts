import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { AGENTS } from "../../../src/agents/agents.ts";
import { listed } from "../../../src/undo/checkpoints.ts";
import { applyStops } from "../../../src/wire/courier/stops.ts";
import { readNote } from "../../../src/wire/session-folder.ts";
import { sandbox } from "../../support/fixtures.ts";
import { token } from "../../support/keys.ts";
import { repository } from "../../support/repository.ts";
import { createSandbox } from "../../support/sandbox.ts";
import { bashPayload } from "../../support/service.ts";
import { entryIn, refusingService } from "../../support/warm-judge.ts";
import { agentIn } from "../gate/agent.ts";

const fixture = (name: string) => new URL(`../../fixtures/${name}`, import.meta.url);
const casesIn = (name: string) =>
  readFileSync(fixture(name), "utf8")
    .replaceAll("¤", token)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function warmEntry(host?: string, box = sandbox()) {
  const entry = entryIn(box, { host });
  await refusingService(box);
  return { ...entry, box, judge: await entry.warmUp() };
}

describe("through the judge and through the cold hook, the answer and the record are the same", () => {
  const box = createSandbox();
  let entry: Awaited<ReturnType<typeof warmEntry>>;
  beforeAll(async () => {
    entry = await warmEntry("claude", box);
  });
  afterAll(box.dispose);

  async function compare(payload: object | string, options = {}) {
    // On a busy machine a call can be so slow that the judge retires.
    if (!existsSync(entry.judge.file)) await entry.warmUp();
    const { by, viaRelay, cold } = await entry.bothWays(payload, options);
    expect(viaRelay).toEqual(cold);
    return { by, ...cold };
  }

  test.each([...casesIn("verdicts.jsonl"), ...casesIn("projects.jsonl")])("every case: $command", async (each) => {
    const { command, profile = "standard", committed, files } = each;
    const { cwd, userHome } = committed || files ? repository(each) : { cwd: box.project, userHome: box.userHome };
    box.configure({ profile });
    const { by, record } = await compare(bashPayload(box, command, { cwd }), { cwd, env: { HOME: userHome } });
    const outcomes = record.flatMap(({ outcome }) => outcome ?? []);
    expect(outcomes).toHaveLength(1);
    expect(by).toBe(outcomes[0] === "unreachable" ? "cold" : "warm");
  });

  test.each(readdirSync(fixture("payloads/claude-code")).filter((name) => /^(Pre|Post)ToolUse/.test(name)))(
    "Claude Code's %s",
    async (name) => {
      box.configure({});
      await compare(readFileSync(fixture(`payloads/claude-code/${name}`), "utf8"));
    },
  );

  test.each([
    ["no payload", ""],
    ["half a payload", '{"hook_event_name":"PreToolUse"'],
    ["a NUL byte", '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"l\0s"}}'],
    ["another agent's tool", JSON.stringify(bashPayload(box, "ls", { tool_name: "Execute" }))],
  ])("%s, which blocks", async (_, payload) => {
    expect(await compare(payload)).toMatchObject({ by: "cold", code: 2 });
  });

  test.each(["C", "C.UTF-8"])("a reason with any characters, in the locale %s", async (LC_ALL) => {
    const reason = "é 日本語 😀 | \\c \\0101 %s $(x) \0 \x01 \x7f\n  end";
    box.configure({ deny: [{ pattern: "touch *", reason }] });
    const answer = await compare(`\ufeff${JSON.stringify(bashPayload(box, "touch 日本"))}\r\n`, { env: { LC_ALL } });
    expect(answer).toMatchObject({ by: "warm", code: 2, stderr: expect.stringContaining("日本語 😀 | \\c \\0101 %s") });
  });

  test("a rewritten command", async () => {
    box.configure({ rewrites: ["modify-bash"] });
    const answer = await compare(bashPayload(box, "la"));
    expect(answer).toMatchObject({ by: "warm", stdout: expect.stringContaining("ls -la") });
  });

  test("a payload of 30 MB, and one past the limit", async () => {
    box.configure({});
    const write = (megabytes: number) => {
      const tool_input = { file_path: join(box.project, "a.txt"), content: "x".repeat(megabytes * 2 ** 20) };
      return bashPayload(box, "", { tool_name: "Write", tool_input });
    };
    expect(await compare(write(30))).toMatchObject({ by: "cold", code: 0 });
    expect(await compare(write(33))).toMatchObject({ code: 2, stderr: expect.stringContaining("too large") });
  });
});

test.each(AGENTS)("$name gets the same allow and the same block from its judge", async ({ name, settings }) => {
  const { box, ...entry } = await warmEntry(name);
  const call = { hook_event_name: settings.subscriptions[0].event, tool_name: settings.shellTool };
  for (const [command, code] of Object.entries({ ls: 0, "sudo ls": 2 })) {
    const { by, viaRelay, cold } = await entry.bothWays(bashPayload(box, command, call));
    expect({ by, ...viaRelay }).toEqual({ by: "warm", ...cold, code });
  }
});

test("a change to the config, a project's rules, trust or the stops counts at the very next call", async () => {
  const { box, bash } = await warmEntry();
  await box.start("git", ["init", "--quiet"]).finished;
  const allowed = { by: "warm", code: 0 };
  const blocked = { by: "warm", code: 2 };

  box.configure({ deny: ["ls"] });
  expect(await bash("ls")).toMatchObject(blocked);
  box.configure({});
  expect(await bash("ls")).toMatchObject(allowed);

  const rules = JSON.stringify({ allow: ["frob"], deny: ["ls"] });
  box.write(join(box.project, ".tapgate.json"), rules);
  box.write(box.home.trust, { [box.project]: rules });
  expect([await bash("ls"), await bash("frob")]).toMatchObject([blocked, allowed]);
  box.write(box.home.trust, {});
  expect(await bash("frob")).toMatchObject({ by: "cold", code: 2 });

  applyStops(box.home, { all: "a-stop", sessions: {} });
  expect(await bash("pwd")).toMatchObject({ ...blocked, stderr: expect.stringContaining("stopped this session") });
  applyStops(box.home, { sessions: {} });
  expect(await bash("pwd")).toMatchObject(allowed);
});

test("each call is judged in its own folder and environment", async () => {
  const { box, bash, send, takeRecord } = await warmEntry();
  const secret = "kq7Zp2Lw9Xv4Rt";
  const lastDecision = () => takeRecord().findLast(({ type }) => type === "decision");

  await bash(`echo ${secret}`, { env: { SHOP_PASSWORD: secret, EMPTY: "", LINES_AND_SIGNS: "a\nb=c" } });
  expect(lastDecision().command).not.toContain(secret);
  await bash(`echo ${secret}`);
  expect(lastDecision().command).toContain(secret);

  const answer = await send(bashPayload(box, "pwd", { cwd: "" }), { cwd: box.root });
  expect([answer.by, lastDecision().cwd]).toEqual(["warm", box.root]);
});

test("the judge takes its agent for its parent, as a joined machine's note of the session shows", async () => {
  const { box, bash } = await warmEntry();
  box.write(box.home.remote, {});
  expect(await bash("pwd")).toMatchObject({ by: "warm", code: 0 });
  expect(readNote(box.home, "session-1")?.agent?.pid).toBe(process.pid);
});

test("a plugin hears of a call once, from the cold hook", async () => {
  const { box, bash } = await warmEntry();
  const { plugin, notes } = agentIn(box);
  box.configure({ plugins: [plugin("listener", 'on("PreCommand", ({ command }) => note(command.command));')] });
  expect([await bash("ls"), await bash("frob")]).toMatchObject([{ code: 0 }, { code: 2 }]);
  expect(notes()).toEqual(["ls", "frob"]);
});

test("an edit that the judge lets through is saved once, and can be undone", async () => {
  const { box, send } = await warmEntry();
  await box.start("git", ["init", "--quiet"]).finished;
  const file = join(box.project, "notes.txt");
  box.write(file, "before");
  const call = bashPayload(box, "", { tool_name: "Write", tool_input: { file_path: file, content: "after" } });
  expect(await send(call)).toMatchObject({ by: "warm", code: 0 });
  box.write(file, "after");
  expect(await send({ ...call, hook_event_name: "PostToolUse" })).toMatchObject({ by: "warm", code: 0 });
  expect(listed(box.home, call.session_id)).toHaveLength(1);
  await box.cli(["undo", "--yes"]);
  expect(readFileSync(file, "utf8")).toBe("before");
});
