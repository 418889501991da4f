// Runs an installed entry as an agent does, with this process for the agent, and tells which path answered.
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { findAgent } from "../../src/agents/agents.ts";
import { attempt } from "../../src/base/errors.ts";
import { inspectProcess } from "../../src/base/processes.ts";
import { entriesFor } from "../../src/cli/setup/entries.ts";
import { addressFile } from "../../src/hook/warm-judge/address.ts";
import { built, type RunOptions, type Sandbox, until } from "./sandbox.ts";
import { bashPayload } from "./service.ts";

/** TAPGATE_TEST_BASH names another bash to try the relay with, such as 3.2. */
const BASH = process.env.TAPGATE_TEST_BASH ?? "/bin/bash";

const linesIn = (path: string) => (existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : []);

export async function judgeOf(box: Sandbox, agentPid = process.pid) {
  const file = addressFile(box.home, agentPid);
  const [pid, port, hello, proof] = (await until("a judge", () => linesIn(file)[0])).split(" ");
  const hasEnded = () => until("the judge to end", async () => !(await inspectProcess(Number(pid))));
  const signal = (name: NodeJS.Signals) => attempt(() => process.kill(Number(pid), name));
  return { file, pid: Number(pid), port, hello, proof, hasEnded, signal };
}

export function entryIn(box: Sandbox, { host = "claude", patient = true } = {}) {
  const starts = join(box.root, "starts");
  // In place of a copy, the home's hook counts its starts and loads the built one. SIGUSR2 moves its clock on.
  box.write(
    box.home.hook,
    `if (process.argv[2] !== "--judge") require("node:fs").appendFileSync(${JSON.stringify(starts)}, "start\\n");
    process.on("SIGUSR2", () => { const now = Date.now; Date.now = () => now() + 601_000; });
    require(${JSON.stringify(built("hook.cjs"))});`,
  );
  // A busy machine must not pass for a busy judge, unless the test is about that.
  const relay = readFileSync(built("hook/relay.sh"), "utf8").replaceAll("/bin/bash", BASH);
  box.write(box.home.relay, patient ? relay.replace("-t $_patience", "-t 30") : relay);
  const line = entriesFor(findAgent(host), box.home, 3600)[0].command.replace("/bin/bash", BASH);

  type Payload = object | string | null;
  const inputOf = (payload: Payload) => (payload instanceof Object ? JSON.stringify(payload) : payload);
  const start = (payload: Payload, options: RunOptions = {}, command = line) =>
    box.start("/bin/sh", ["-c", command], { ...options, input: inputOf(payload) });

  async function send(...call: Parameters<typeof start>) {
    const before = linesIn(starts).length;
    const finished = await start(...call).finished;
    return { ...finished, by: linesIn(starts).length > before ? "cold" : "warm" };
  }

  return {
    line,
    start,
    send,
    bash: (command: string, options?: RunOptions) => send(bashPayload(box, command), options),
    /** The same entry without its relay. */
    sendCold: (payload: Payload, options?: RunOptions) => send(payload, options, line.replace('"$PPID"', '""')),

    /** What was spooled since the last look, without ids and times. */
    takeRecord() {
      const file = join(box.home.spool, "events.jsonl");
      const varies = ["id", "at", "durationMs", "waitedMs", "request"];
      const entries = linesIn(file).map((text) =>
        JSON.parse(text, (key, value) => {
          if (key === "runs") return value.map((run) => run.toSpliced(3, 1));
          if (key === "checkpoint") return "an id";
          return varies.includes(key) ? undefined : value;
        }),
      );
      rmSync(file, { force: true });
      return entries;
    },

    /** Makes a first call, which starts the judge. */
    async warmUp() {
      const { settings } = findAgent(host);
      const [{ event }] = settings.subscriptions;
      await send(bashPayload(box, "pwd", { hook_event_name: event, tool_name: settings.shellTool }));
      this.takeRecord();
      return judgeOf(box);
    },

    /** Both paths' answers to one payload, and what each put on record. */
    async bothWays(payload: Payload, options?: RunOptions) {
      const { by, ...warm } = await send(payload, options);
      const viaRelay = { ...warm, record: this.takeRecord() };
      const { by: _, ...cold } = await this.sendCold(payload, options);
      return { by, viaRelay, cold: { ...cold, record: this.takeRecord() } };
    },
  };
}

/** A service that refuses every request, so that an ask ends at once. */
export async function refusingService(box: Sandbox) {
  const server = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(400).end('{"error":"Refused."}'));
  });
  await once(server.listen(box.home.socket), "listening");
  return server.unref();
}
