// As much of Claude Code as its hook can see: a process that runs the hook through a shell, a status file and an inbox.
// Each line on stdin is a payload. Each line on stdout is what the hook answered, or a message that the model would read.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [hook, home, attended] = process.argv.slice(2);
const folder = join(process.env.HOME, ".claude", "sessions");
const socket = join(process.env.HOME, `${process.pid}.sock`);
const env = { ...process.env, CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_MESSAGING_SOCKET: socket };
const status = { version: "2.1.358", messagingSocketPath: socket };
let session;

function runHook(payload) {
  const words = ["-c", '"$@"; exit $?', "sh", process.execPath, hook, "--home", home];
  return spawnSync("/bin/sh", words, { env, input: JSON.stringify(payload), encoding: "utf8" });
}

function setStatus(change) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${process.pid}.json`), JSON.stringify(Object.assign(status, change)));
}

function receive(line) {
  const { session_id, message } = JSON.parse(line);
  if (session_id !== session) return;
  setStatus({ status: "busy" });
  const { stdout } = runHook({ hook_event_name: "UserPromptSubmit", session_id, prompt: message.content });
  if (!stdout.includes('"block"')) console.log(JSON.stringify({ heard: message.content }));
}

createServer((connection) => createInterface({ input: connection }).on("line", receive)).listen(socket);

for await (const line of createInterface({ input: process.stdin })) {
  const { payload, statusChange } = JSON.parse(line);
  if (Object.keys(statusChange).length > 0 || !session) setStatus(statusChange);
  session = payload?.session_id ?? session;
  const { status: code, stdout } = payload ? runHook(payload) : {};
  console.log(JSON.stringify({ answer: { code, ...JSON.parse(stdout || "{}") } }));
}
