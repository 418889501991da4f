// The built service and the built hook, as processes in a sandbox.
import { serviceClient } from "../../src/wire/client.ts";
import { built, type RunOptions, type Sandbox, until } from "./sandbox.ts";

/** Resolves once the service is ready. */
export async function startService(box: Sandbox, env: RunOptions["env"] = {}, nodeFlags: string[] = []) {
  const running = box.start(process.execPath, [...nodeFlags, built("cli.js"), "serve"], { env });
  const { child, output, finished } = running;
  const origin = await until("the service to be ready", () => {
    if (child.exitCode !== null) throw new Error(`The service ended: ${output.stderr}`);
    return /ready on (\S+)/.exec(output.stdout)?.[1];
  });
  return {
    ...running,
    origin,
    status: () => serviceClient(box.home).status(),
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return finished;
    },
  };
}

let calls = 0;

/** Claude Code's PreToolUse payload for a shell command. `more` overrides its fields. */
export function bashPayload(box: Sandbox, command: string, more: object = {}) {
  return {
    hook_event_name: "PreToolUse",
    session_id: "session-1",
    cwd: box.project,
    permission_mode: "default",
    tool_name: "Bash",
    tool_input: { command },
    tool_use_id: `call-${++calls}`,
    ...more,
  };
}

/** Starts the hook. `answer` resolves with its exit code, and the decision and reason that Claude Code would read. */
export function startHook(box: Sandbox, payload: object, args: string[] = [], options: RunOptions = {}) {
  const input = JSON.stringify(payload);
  const running = box.start(process.execPath, [built("hook.cjs"), "--home", box.home.dir, ...args], {
    ...options,
    input,
  });
  const answer = running.finished.then((finished) => {
    const said = JSON.parse(finished.stdout || "{}").hookSpecificOutput;
    return { ...finished, said, decision: said?.permissionDecision, reason: said?.permissionDecisionReason };
  });
  return { ...running, answer };
}

/** Every decision on record, oldest first, by way of `tapgate log`. */
export async function decisions(box: Sandbox) {
  const { stdout, stderr, code } = await box.cli(["log", "--json", "--limit", "100000"]);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout).reverse();
}
