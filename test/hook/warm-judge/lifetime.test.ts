import { existsSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { PROBE_SESSION } from "../../../src/wire/spool.ts";
import { judge as verdictOn } from "../../policy/judge.ts";
import { sandbox } from "../../support/fixtures.ts";
import { bashPayload } from "../../support/service.ts";
import { entryIn, judgeOf } from "../../support/warm-judge.ts";

test("a session's start brings up a judge, which ends when its agent is killed", async () => {
  const box = sandbox();
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s1", cwd: box.project });
  const program = `require("node:child_process").execSync(process.argv[1], { input: process.argv[2] });
    process.stdin.resume();`;
  const { child } = box.start(process.execPath, ["-e", program, entryIn(box).line, input], { input: null });
  const judge = await judgeOf(box, child.pid);
  expect(statSync(judge.file).mode & 0o777).toBe(0o600);
  child.kill("SIGKILL");
  await judge.hasEnded();
  expect(readdirSync(box.home.judges)).toEqual([]);
});

test("a judge ends after ten idle minutes, and the next call starts one with new secrets", async () => {
  const entry = entryIn(sandbox());
  const first = await entry.warmUp();
  first.signal("SIGUSR2");
  await first.hasEnded();
  const second = await entry.warmUp();
  expect(new Set([first.hello, first.proof, second.hello, second.proof]).size).toBe(4);
  expect(await entry.bash("ls")).toMatchObject({ by: "warm", code: 0 });
});

test("after an upgrade under a running agent, the old judge answers nothing more", async () => {
  const box = sandbox();
  const entry = entryIn(box);
  const old = await entry.warmUp();
  // Suspended, so that an answer cannot be its.
  old.signal("SIGSTOP");
  try {
    await box.cli(["install"]);
    expect(existsSync(old.file)).toBe(false);
    expect((await entry.bash("sudo ls")).code).toBe(2);
    expect((await judgeOf(box)).pid).not.toBe(old.pid);
    expect((await entry.bash("ls")).code).toBe(0);
  } finally {
    old.signal("SIGCONT");
  }
  await old.hasEnded();
});

test("doctor's probe, a session's end, a shell that lasts one call and a config with plugins start no judge", async () => {
  const box = sandbox();
  const { send, line } = entryIn(box);
  await send(bashPayload(box, "ls", { session_id: PROBE_SESSION }));
  await send({ hook_event_name: "SessionEnd", session_id: "s1", cwd: box.project });
  await send(bashPayload(box, "ls"), { env: { LINE: line } }, '/bin/sh -c "$LINE"; exit');
  box.configure({ plugins: ["./missing.mjs"] });
  await send(bashPayload(box, "ls"));
  expect(existsSync(box.home.judges)).toBe(false);
});

test.each([
  "pkill tapgate-judge",
  "kill -STOP $(pgrep tapgate-judge)",
  "cat ~/.tapgate/judges/*",
  "echo 1 2 a b > ~/.tapgate/judges/123",
  "rm ~/.tapgate/hook/relay.sh",
  "node ~/.tapgate/hook.cjs --judge ~/.tapgate 123",
])("the gate blocks %s", (command) => {
  expect(verdictOn(command, { profile: "relaxed" })).toMatchObject({ decision: "deny", rule: "self-protection" });
});
