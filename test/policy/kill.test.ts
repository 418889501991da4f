// These commands are only judged. The processes are the test's own, and it ends them by their pids.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { defaultConfig } from "../../src/base/config/config.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { sandbox } from "../support/fixtures.ts";
import { until } from "../support/sandbox.ts";

const SESSION = `session-${process.pid}`;
const TAG = `idler-${process.pid}`;

/** Each process notes its pid and port under its name. The one named `agent` starts the others. */
const IDLER = `
const { spawn } = require("node:child_process");
const [name, tag, home] = process.argv.slice(2);
const server = require("node:net").createServer().listen(0, "127.0.0.1", () => {
  require("node:fs").writeFileSync(name + ".port", String(server.address().port));
  require("node:fs").writeFileSync(name + ".pid", process.pid + "\\n");
});
setTimeout(process.exit, 60_000);
const start = (words) => process.execPath + " idler.cjs " + words;
const shell = (text, session = "${SESSION}") =>
  spawn("/bin/sh", ["-c", text], { stdio: "ignore", env: { CLAUDE_CODE_SESSION_ID: session } });
if (name === "agent") {
  shell(start("child " + tag) + "; true");
  shell(start("orphan " + tag) + " &");
  shell(start("stranger " + tag) + " &", "another");
  shell(start("judge " + tag + " " + home) + " &");
  shell("exec " + start("mcp " + tag));
}`;

test("relaxed ends the session's own processes, and no others", async () => {
  const box = sandbox();
  const cwd = box.project;
  box.write(join(cwd, ".git/HEAD"), "ref: refs/heads/main\n");
  box.write(join(cwd, "idler.cjs"), IDLER);
  spawn(process.execPath, ["idler.cjs", "agent", TAG, box.home.dir], { cwd, stdio: "ignore" });
  const noted = (file: string) => (existsSync(join(cwd, file)) ? Number(readFileSync(join(cwd, file), "utf8")) : 0);
  const names = ["agent", "child", "orphan", "stranger", "judge", "mcp"];
  await until("the processes", () => names.every((name) => noted(`${name}.pid`)));
  const pid = Object.fromEntries(names.map((name) => [name, noted(`${name}.pid`)]));
  onTestFinished(() => Object.values(pid).forEach((each) => void process.kill(each)));

  const judge = (command: string, settings = {}, running = { id: SESSION, agent: () => pid.agent }) => {
    const config = { ...defaultConfig(), profile: "relaxed" as const, ...settings };
    return createClassifier({ home: box.home, config, startDir: cwd, running }).command(command, cwd);
  };
  const ways = (name: string) => [
    `kill ${pid[name]}`,
    `kill -s TERM $(cat ${name}.pid) 2>/dev/null`,
    `pkill -9 -f 'cjs ${name} ${TAG}'`,
    `PID=$(pgrep -f 'cjs ${name} ${TAG}'); kill "$PID"`,
    ...(existsSync("/usr/bin/lsof") ? [`lsof -ti:${noted(`${name}.port`)} | xargs -r kill -9`] : []),
  ];
  const own = ["child", "orphan"].flatMap(ways);
  const others = [
    ...ways("stranger"),
    ...["agent", "judge", "mcp"].map((name) => `kill ${pid[name]}`),
    `kill ${process.pid}`,
    `kill ${pid.child} ${pid.stranger}`,
    `kill -9 -${pid.child}`,
    `pkill -f ${TAG}`,
    `pkill -v -f 'cjs child ${TAG}'`,
    "cp stranger.pid child.pid; kill $(cat child.pid)",
    "kill 1$(cat child.pid)",
    "kill $(cat child.pid stranger.pid)",
    "kill $(cat child.pid | cut -c1-3)",
    "P=$(cat child.pid); test -f a && P=$(cat stranger.pid); kill $P",
    `ssh db1 kill ${pid.child}`,
    `pkill -f 'cjs child ${TAG}' -u root`,
  ];
  expect([...own, ...others].filter((command) => judge(command).decision === "allow")).toEqual(own);

  for (const command of ways("judge")) expect(judge(command).rule, command).toBe("self-protection");
  expect(judge(`pkill -f ${TAG}`).decision).toBe("ask");

  expect(judge(own[0], {}, { id: SESSION, agent: () => undefined }).decision).toBe("ask");
  expect(judge(own[0], { ask: ["kill"] }).decision).toBe("ask");
  const { decision, findings } = judge(own[0], { profile: "standard" });
  expect(decision).toBe("ask");
  expect(findings[0].coveredBy.flat().map(({ id }) => id)).not.toContain("ordinary-work");
});
