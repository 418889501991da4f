import { fileURLToPath } from "node:url";
import { linesOf } from "../../src/store/record/spool-reader.ts";
import type { SessionEvent } from "../../src/wire/sessions.ts";
import { sealSpool } from "../../src/wire/spool.ts";
import { built, type Sandbox, until } from "./sandbox.ts";

/** What the hooks have spooled for the service, in a home where none runs. */
export function sessionEvents(box: Sandbox) {
  async function all() {
    const entries = [];
    for (const path of sealSpool(box.home)) {
      for await (const line of linesOf(path)) if (line) entries.push(JSON.parse(line));
    }
    return entries.filter(({ type }) => type === "session");
  }
  return {
    all,
    /** Waits for the `count`th event of a kind. */
    nth: (kind: SessionEvent["event"], count = 1) =>
      until(`"${kind}" number ${count}`, async () => (await all()).filter(({ event }) => event === kind)[count - 1]),
  };
}

/** A session of a stand-in for Claude Code, in a process that can be killed. */
export async function startSession(box: Sandbox, { session = "session-1", headless = false } = {}) {
  const program = fileURLToPath(new URL("stand-in-agent.mjs", import.meta.url));
  const args = [program, built("hook.cjs"), box.home.dir, headless ? "0" : "1"];
  const { child, output, finished } = box.start(process.execPath, args, { input: null });
  const printed = (key: string) =>
    output.stdout
      .split("\n")
      .slice(0, -1)
      .flatMap((line) => JSON.parse(line)[key] ?? []);
  let orders = 0;

  function order(payload?: object, statusChange = {}) {
    const index = orders++;
    child.stdin.write(`${JSON.stringify({ payload, statusChange })}\n`);
    return until("the hook's answer", () => printed("answer")[index]);
  }
  const send = (event: string, more = {}, statusChange = {}) =>
    order({ hook_event_name: event, session_id: session, cwd: box.project, ...more }, statusChange);
  const tool = (name: string, input = {}) =>
    send("PreToolUse", { tool_name: name, tool_input: input, permission_mode: "default" });

  await send("SessionStart");
  return {
    pid: child.pid,
    send,
    tool,
    /** The hook's decision on a shell command. */
    bash: async (command: string) => (await tool("Bash", { command })).hookSpecificOutput?.permissionDecision,
    type: (prompt: string) => send("UserPromptSubmit", { prompt }, { status: "busy", promptedAt: Date.now() }),
    finish: (message: string, more = {}) =>
      send("Stop", { last_assistant_message: message, ...more }, { status: "idle" }),
    /** As Escape does, which fires no hook. */
    interrupt: () => order(undefined, { status: "idle" }),
    /** The messages that entered its conversation. */
    heard: (): string[] => printed("heard"),
    async kill() {
      child.kill("SIGKILL");
      await finished;
    },
  };
}

/** Waits until `tapgate status` lists the sessions in these states, in this order. */
export function statesBecome(service, ...states: string[]) {
  const listed = async () => (await service.status()).sessions.map(({ state }) => state).join();
  return until(`the sessions to be ${states}`, async () => (await listed()) === states.join());
}
