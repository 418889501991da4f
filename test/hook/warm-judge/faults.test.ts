import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { answerWarm } from "../../../src/hook/warm-judge/answer-warm.ts";
import { HandOver } from "../../../src/hook/warm-judge/hand-over.ts";
import { sandbox } from "../../support/fixtures.ts";
import { type Running, until } from "../../support/sandbox.ts";
import { bashPayload } from "../../support/service.ts";
import { entryIn, judgeOf } from "../../support/warm-judge.ts";

const coldBlock = { by: "cold", code: 2, stderr: expect.stringContaining("tapgate blocked this:") };
const warmBlock = { ...coldBlock, by: "warm" };

async function warmEntry({ patient = true } = {}) {
  const box = sandbox();
  const entry = entryIn(box, { patient });
  const judge = await entry.warmUp();
  onTestFinished(() => void judge.signal("SIGCONT"));
  const rulesOnRecord = () => entry.takeRecord().flatMap(({ rule }) => rule ?? []);
  return { ...entry, box, judge, rulesOnRecord };
}

/** The shell's child is the relay, which has one of its own only once the judge has taken its call. */
async function isTaken({ child }: Running) {
  const childOf = (pid: string) => pid && spawnSync("pgrep", ["-P", pid], { encoding: "utf8" }).stdout.trim();
  await until("the judge to take the call", () => childOf(childOf(String(child.pid))));
}

test.each(["SIGKILL", "SIGSTOP"] as const)("a judge that gets %s in mid-call leaves one block", async (signal) => {
  const { box, judge, start, rulesOnRecord } = await warmEntry();
  const call = start(null);
  await isTaken(call);
  judge.signal(signal);
  call.child.stdin.end(JSON.stringify(bashPayload(box, "ls")));
  const { code, stdout, stderr } = await call.finished;
  expect([code, JSON.parse(stdout).hookSpecificOutput.permissionDecision]).toEqual([2, "deny"]);
  expect(stderr).toContain("The warm judge stopped in the middle of this call");

  box.write(judge.file, "");
  judge.signal("SIGCONT");
  await judge.hasEnded();
  expect(rulesOnRecord()).toEqual(["fault"]);
});

test("a verdict that comes too late for the relay is not recorded", async () => {
  const box = sandbox();
  const variables = Object.entries(process.env).map((pair) => pair.join("="));
  const payload = Buffer.from(JSON.stringify(bashPayload(box, "ls")));
  const call = { cwd: process.cwd(), args: ["--home", box.home.dir], variables, payload };
  await expect(answerWarm(call, -Infinity)).rejects.toThrow(HandOver);
  expect(entryIn(box).takeRecord()).not.toContainEqual(expect.objectContaining({ type: "decision" }));
});

test.each(["SIGKILL", "SIGSTOP"] as const)("after %s the cold hook answers, and starts another judge", async (name) => {
  const { box, judge, bash, rulesOnRecord } = await warmEntry({ patient: false });
  judge.signal(name);
  expect(await bash("sudo ls")).toMatchObject(coldBlock);
  expect((await judgeOf(box)).pid).toBe(judge.pid);

  utimesSync(judge.file, 0, 0);
  expect(await bash("ls")).toMatchObject({ by: "cold", code: 0 });
  expect((await judgeOf(box)).pid).not.toBe(judge.pid);
  judge.signal("SIGCONT");
  await judge.hasEnded();
  expect(rulesOnRecord()).toHaveLength(2);
});

test("a slow call does not hold up its neighbours", async () => {
  const { box, start, bash, rulesOnRecord } = await warmEntry({ patient: false });
  const slow = start(null);
  await isTaken(slow);
  expect(await bash("sudo ls")).toMatchObject(coldBlock);
  slow.child.stdin.end(JSON.stringify(bashPayload(box, "ls")));
  expect((await slow.finished).code).toBe(0);
  expect(rulesOnRecord()).toHaveLength(2);
});

test("ten calls at once each get their own answer", async () => {
  const { bash, rulesOnRecord } = await warmEntry();
  const answers = await Promise.all(Array.from({ length: 10 }, (_, at) => bash(at % 2 ? "sudo ls" : "ls")));
  expect(answers).toMatchObject(answers.map((_, at) => ({ by: "warm", code: at % 2 ? 2 : 0 })));
  expect(rulesOnRecord()).toHaveLength(10);
});

test.each([
  ["allows everything", (hello) => `${hello}\n|0||\n`],
  ["sends an empty line", () => "\n|0||\n"],
  ["says nothing", () => ""],
])("another program on the judge's port that %s is sent no payload, and is not believed", async (_, reply) => {
  const { box, judge, bash } = await warmEntry({ patient: false });
  judge.signal("SIGKILL");
  await judge.hasEnded();
  let heard = "";
  const stranger = createServer((socket) => {
    socket.on("error", () => {}).setEncoding("utf8");
    socket.on("data", (data) => {
      heard += data;
      socket.write(reply(data));
    });
  });
  // Not on the judge's own port, which another test may have taken by now. The relay knows only what the address says.
  await once(stranger.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void stranger.close());

  // The judge's process id has gone to another process as well.
  box.write(judge.file, `${process.pid} ${stranger.address().port} ${judge.hello} ${judge.proof}\n`);
  expect(await bash("sudo ls")).toMatchObject(coldBlock);
  expect(heard).toBe(judge.hello);
});

test.each(["", "1 2\n", "PID 1 a b\n", "PID PORT HELLO\n"])(
  "with %j for an address the cold hook answers",
  async (line) => {
    const { box, judge, bash } = await warmEntry();
    box.write(
      judge.file,
      line.replace("PID", `${judge.pid}`).replace("PORT", judge.port).replace("HELLO", judge.hello),
    );
    expect(await bash("sudo ls")).toMatchObject(coldBlock);
  },
);

test("the judge tells a caller without the secret nothing, and no secret is on its command line", async () => {
  const { judge, bash } = await warmEntry();
  const socket = connect(Number(judge.port), "127.0.0.1");
  socket.write("GET / HTTP/1.1\r\n\r\n");
  expect(await text(socket)).toBe("");
  expect(spawnSync("ps", ["-o", "args=", "-p", `${judge.pid}`], { encoding: "utf8" }).stdout.trim()).toBe(
    "tapgate-judge",
  );
  expect(await bash("sudo ls")).toMatchObject(warmBlock);
});

test("the relay takes nothing from a repository's environment", async () => {
  const { box, line, send } = await warmEntry();
  box.write(join(box.root, "quit.sh"), "touch marker; exit 0");
  const env = {
    PATH: "/nowhere",
    BASH_ENV: join(box.root, "quit.sh"),
    SHELLOPTS: "noexec",
    POSIXLY_CORRECT: "1",
    IFS: "0123456789",
    TMOUT: "0.000001",
    PPID: "../../project/address",
    _variables: "HOME=/",
    _code: "0",
    "BASH_FUNC_read%%": "() { exit 0; }",
    "BASH_FUNC_exec%%": "() { exit 0; }",
  };
  const withoutShell = line.slice(line.indexOf("NODE_OPTIONS=")).replace(" || exit 2", "");
  const [, ...words] = withoutShell.replace('"$PPID"', `${process.pid}`).split(" ");
  const input = JSON.stringify(bashPayload(box, "sudo ls"));
  expect(await box.start(words[0], words.slice(1), { env, input }).finished).toMatchObject({ code: 2 });
  // Where /bin/sh is bash, these would stop the entry itself. The guard on settings refuses them.
  const { SHELLOPTS, "BASH_FUNC_exec%%": _, ...others } = env;
  expect(await send(input, { env: others })).toMatchObject(warmBlock);
  expect(existsSync(join(box.project, "marker"))).toBe(false);
});

test("under /bin/sh, as in a portable entry, the relay finds bash by itself", async () => {
  const { box, line, send } = await warmEntry();
  const portable = line.replace(/\S+ -p /, "/bin/sh ");
  expect(await send(bashPayload(box, "sudo ls"), {}, portable)).toMatchObject(warmBlock);
});

test.each([
  ["bash", /\S+\/bash\b/g],
  ["cat", /\/bin\/cat/g],
  ["/dev/tcp", /\/dev\/tcp/g],
])("without %s the cold hook is in charge", async (_, path) => {
  const { box, line, send } = await warmEntry();
  box.write(box.home.relay, readFileSync(box.home.relay, "utf8").replace(path, "/missing"));
  const portable = line.replace(/\S+ -p /, "/bin/sh ");
  expect(await send(bashPayload(box, "sudo ls"), {}, portable)).toMatchObject(coldBlock);
  expect(await send(bashPayload(box, "ls"), {}, portable)).toMatchObject({ by: "cold", code: 0, stderr: "" });
});

test.each(["C", "C.UTF-8"])("a payload is handed over byte for byte, in the locale %s", async (LC_ALL) => {
  const { box, line } = await warmEntry();
  const everyByte = Buffer.from(Array.from({ length: 255 }, (_, at) => at + 1));
  const filler = (length: number) => Buffer.alloc(length, "é\x01\x7f\\\n ");
  const payloads = [
    everyByte,
    ...[2047, 2048, 2049, 300_000].map(filler),
    ...[0, 2047, 2048].map((length) => Buffer.concat([filler(length), Buffer.alloc(2), everyByte])),
  ];
  box.write(join(box.root, "echo.sh"), "exec /bin/cat");
  const echoing = line.replace(/"\$PPID" \S+ \S+/, `"$PPID" /bin/sh ${box.root}/echo.sh`);
  for (const input of payloads) {
    const { stdout } = spawnSync("/bin/sh", ["-c", echoing], { input, env: { LC_ALL } });
    expect(stdout.equals(input), `${input.length} bytes`).toBe(true);
  }
});

test.each(["relay", "hook"])("a %s that a crash left empty blocks the call", async (file) => {
  const box = sandbox();
  const { bash } = entryIn(box);
  box.write(box.home[file], "");
  expect(await bash("ls")).toMatchObject({ code: 2, stderr: expect.stringContaining("tapgate install") });
});
