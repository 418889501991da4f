import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import * as z from "zod/mini";
import { readJsonFile } from "../../base/config/json-file.ts";
import { attempt, messageOf } from "../../base/errors.ts";
import { LONGEST_TIMER_MS } from "../../base/time-limit.ts";
import type { Env } from "../agent.ts";
import type { EventName } from "./events.ts";

const entry = z.object({ command: z.string(), timeout: z.number() });
const settingsSchema = z.object({ hooks: z.record(z.string(), z.array(entry)) });

const answerSchema = z.object({
  decision: z.enum(["allow", "deny", "none"]),
  reason: z.optional(z.string()),
  endsTurn: z.optional(z.boolean()),
  updatedInput: z.optional(z.record(z.string(), z.unknown())),
  context: z.optional(z.string()),
  warning: z.optional(z.string()),
});

/** `failed`: the hook is missing, crashed, was ended, or printed no answer. */
export type Answer = Omit<z.output<typeof answerSchema>, "decision"> & {
  decision: "allow" | "deny" | "none" | "failed";
};

export type RunHook = (event: EventName, payload: object, signal?: AbortSignal) => Promise<Answer>;

/** Nothing here throws, since OpenCode goes on without a plugin that fails to load. */
export function hookRunner(settingsFile: string, env: Env): RunHook {
  const settings = attempt(() => readJsonFile(settingsFile, settingsSchema));

  return async (event, payload, signal) => {
    const [entry] = settings?.hooks[event] ?? [];
    if (!entry) return failure(`${settingsFile} is missing or damaged`);
    const timeout = AbortSignal.timeout(Math.min(entry.timeout * 1000, LONGEST_TIMER_MS));
    const input = JSON.stringify({ ...payload, hook_event_name: event });
    return run(entry.command, input, env, AbortSignal.any(signal ? [signal, timeout] : [timeout])).catch((error) =>
      failure(timeout.aborted ? "its hook ran out of time" : `its hook was cut short (${messageOf(error)})`),
    );
  };
}

async function run(command: string, input: string, env: Env, signal: AbortSignal): Promise<Answer> {
  signal.throwIfAborted();
  // In a group of its own, so that a signal reaches the hook behind the shell.
  const child = spawn("/bin/sh", ["-c", command], { env, detached: true });
  child.stdin.on("error", () => {}).end(input);
  try {
    const [[code], stdout, stderr] = await Promise.all([
      once(child, "close", { signal }),
      text(child.stdout),
      text(child.stderr),
    ]);
    const answer = attempt(() => answerSchema.parse(JSON.parse(stdout)));
    if (answer && (code === 0 || answer.decision === "deny")) return answer;
    return stderr.startsWith("tapgate") ? { decision: "failed", reason: stderr } : failure("its hook gave no answer");
  } catch (error) {
    if (child.pid) process.kill(-child.pid, "SIGTERM");
    throw error;
  }
}

function failure(cause: string): Answer {
  const advice = "Tell the user; `tapgate doctor` checks the set-up.";
  return { decision: "failed", reason: `tapgate blocked this because ${cause}. ${advice}` };
}
