// The test's own process stands for the client. test/clients has the same with the real one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claude } from "../../../src/agents/claude/claude.ts";
import { sandbox } from "../../support/fixtures.ts";
import { gate } from "../../support/gate.ts";
import { decisions } from "../../support/service.ts";
import { agentIn, before } from "./agent.ts";

const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: "1" };

async function leaving(config = {}) {
  const { box, telegram } = await gate({ config: { whenUnsure: "agent", ...config } });
  const agent = agentIn(box);
  let calls = 0;
  const call = (command: string, mode = "default") => ({
    ...before("Bash", { command }, `call-${++calls}`),
    permission_mode: mode,
  });
  const send = (payload: object) => agent.send(payload, { env: ATTENDED });
  const prompt = async (payload: object) => {
    const { stdout } = await send({ ...payload, hook_event_name: "PermissionRequest", tool_use_id: undefined });
    return JSON.parse(stdout).hookSpecificOutput.decision.behavior;
  };
  const stats = async () => JSON.parse((await box.cli(["stats", "--json"])).stdout);
  return { box, telegram, call, send, prompt, stats };
}

test("an unknown program is left to the agent, whose prompt gets the full card and then its grant", async () => {
  const { box, telegram, call, send, prompt, stats } = await leaving();
  const [unprompted, first, second] = [call("twiddle"), call("frob build a"), call("frob build b")];
  for (const each of [unprompted, first]) expect(await send(each)).toMatchObject({ code: 0, stdout: "" });
  const answer = prompt(first);
  const card = await telegram.card("frob build with any arguments");
  expect(card.text).toContain("not a command that tapgate knows");
  await telegram.tap(card, "Always");
  expect(await answer).toBe("allow");
  await send(second);
  expect(await prompt(second)).toBe("allow");

  expect((await decisions(box)).map(({ outcome }) => outcome)).toEqual(["left", "left", "approved", "left", "allowed"]);
  expect(await stats()).toMatchObject({
    counts: { left: 1, approved: 1, allowed: 1, total: 3 },
    askedAbout: { command: 1 },
    topAsks: [{ count: 1 }],
  });
  expect((await box.cli(["stats"])).stdout).toMatch(/Left to the agent +1/);
});

test.each(["pause", "stop"])("after a %s nothing is left, and a prompt for what was is denied", async (word) => {
  const { telegram, call, send, prompt } = await leaving();
  const left = call("frob");
  await send(left);
  await telegram.ask(word);
  expect(await prompt(left)).toBe("deny");
  expect((await send(call("frob"))).decision).toBe("deny");
  await telegram.ask("resume");
  expect(await send(call("frob"))).toMatchObject({ code: 0, stdout: "" });
});

test("without the setting, outside the sandbox and from the command line, the owner is needed", async () => {
  const box = sandbox();
  const agent = agentIn(box);
  const send = (input = {}) =>
    agent.send({ ...before("Bash", { command: "frob", ...input }), permission_mode: "default" }, { env: ATTENDED });
  expect((await send()).reason).toContain("needs the owner");
  box.configure({ whenUnsure: "agent" });
  expect((await send()).stdout).toBe("");
  expect((await send({ dangerouslyDisableSandbox: true })).reason).toContain("needs the owner");
  expect((await box.cli(["ask", "frob"], { env: ATTENDED })).code).not.toBe(0);
});

test("auto mode checks unproven code, and a late approval of its refusal lets one retry through", async () => {
  const { box, telegram, call, send, stats } = await leaving({ profile: "relaxed" });
  await box.start("git", ["init", "--quiet"]).finished;
  const code = `node -e 'console.log([1].map(String))'`;
  expect((await send(call(code))).decision).toBe("allow");
  const refused = call(code, "auto");
  expect(await send(refused)).toMatchObject({ code: 0, stdout: "" });
  expect(await send({ ...refused, hook_event_name: "PermissionDenied", reason: "Looks odd" })).toMatchObject({
    code: 0,
  });
  const card = await telegram.message(/auto mode: Looks odd/);
  await telegram.tap(card, "Late approval");
  expect((await send(call(code, "auto"))).decision).toBe("allow");
  expect((await stats()).counts).toMatchObject({ allowed: 1, left: 0, blocked: 1, approved: 1 });

  const again = send(call(code, "auto"));
  await telegram.tap(await telegram.card("The agent's auto mode refused this before"), "Deny");
  expect((await again).decision).toBe("deny");
});

test("Claude Code counts as weighing a command only where nothing opens its whole shell", async () => {
  const box = sandbox();
  const env = { ...ATTENDED, CLAUDE_CONFIG_DIR: join(box.userHome, ".claude") };
  const weighs = (args: string[], { command = "frob", mode = "default", more = {} } = {}) => {
    const payload = { ...before("Bash", { command }), permission_mode: mode, cwd: box.project };
    const event = claude.readEvent(payload, { env, cwd: box.project });
    return (
      event.type === "before-tool" &&
      claude.weighsCommand(event, { pid: 7, args: ["claude", ...args] }, { ...env, ...more })
    );
  };
  const allowing = (...allow: string[]) => JSON.stringify({ permissions: { allow } });
  writeFileSync(join(box.project, "wide rules.json"), allowing("Bash"));
  writeFileSync(join(box.project, "narrow.json"), allowing("Bash(frob *)", "mcp__a__*", "Bash(env:*)"));

  for (const args of [[], ["--allowedTools", "Bash(frob --all *),Read"], ["--settings", "narrow.json", "go on"]])
    expect(await weighs(args), args.join(" ")).toBe(true);
  for (const args of [
    ...["Bash", "Read,Bash(*)", "Bash(:*)", "Bash(* *)", "*"].map((rules) => ["--allowedTools", "Edit", rules]),
    ["--allowed-tools=Bash(frob", "--all)", "Bash"],
    ...["wide rules.json", "missing.json", allowing("Bash(*)")].map((value) => ["--settings", value, "go"]),
    ["--dangerously-skip-permissions"],
    ["--allow-dangerously-skip-permissions"],
    ["-p", "go"],
  ])
    expect(await weighs(args), args.join(" ")).toBe(false);
  for (const mode of ["bypassPermissions", "dontAsk", "new", ""]) expect(await weighs([], { mode }), mode).toBe(false);
  expect(await weighs([], { more: { CLAUDE_CODE_SESSION_ATTENDED: "0" } })).toBe(false);
  expect(await weighs([], { more: { CLAUDE_PID: "8" } })).toBe(false);
  expect(await weighs(["--settings", "narrow.json"], { command: "env frob" })).toBe(false);

  for (const file of [join(env.CLAUDE_CONFIG_DIR, "settings.json"), join(box.project, ".claude/settings.local.json")]) {
    for (const text of [allowing("Bash"), "{ broken"]) {
      box.write(file, text);
      expect(await weighs([]), file).toBe(false);
    }
    box.write(file, "{}");
  }
});
