import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import type { Env } from "../../agents/agent.ts";
import { attempt } from "../../base/errors.ts";
import { jsonLine } from "../../base/json-line.ts";
import { MESSAGES_FD, type PluginCall, type PluginHook, pluginReply } from "./plugin-messages.ts";

/**
 * Starts a process for one plugin, where no loop, exit, print or changed object of the plugin's can reach the hook's
 * answer. `onHooks` hears what the plugin has registered, before each call settles.
 */
export function startPluginChild(env: Env, onHooks: (hooks: PluginHook[]) => void) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "hook", "plugin-process.cjs")], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    env: { ...env, NODE_OPTIONS: undefined },
    detached: true,
  });
  const messages = child.stdio[MESSAGES_FD] as Duplex;
  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let calls = 0;
  let death: Error | undefined;

  function die(cause: string): void {
    if (death) return;
    death = new Error(cause);
    for (const { reject } of waiting.values()) reject(death);
    attempt(() => child.pid && process.kill(-child.pid, "SIGKILL"));
  }

  function receive(line: string): void {
    const { call, value, error, hooks } = pluginReply.parse(JSON.parse(line));
    if (call === undefined) return void die(`it crashed: ${error}`);
    onHooks(hooks);
    if (error === undefined) waiting.get(call)?.resolve(value);
    else waiting.get(call)?.reject(new Error(error));
    waiting.delete(call);
  }

  const ended = new Promise<void>((resolve) => {
    child.on("error", (error) => resolve(die(`its process did not start: ${error.message}`)));
    child.on("exit", (code, signal) => resolve(die(`its process ended (${signal ?? `exit code ${code}`})`)));
  });
  // A broken pipe means a dead process, which "exit" reports.
  for (const pipe of child.stdio) pipe?.on("error", () => {});
  createInterface({ input: messages })
    .on("error", () => {})
    .on("line", (line) => {
      try {
        receive(line);
      } catch {
        die("it registered a hook with invalid options, or wrote to tapgate's channel");
      }
    });

  return {
    call: (request: PluginCall) =>
      new Promise<unknown>((resolve, reject) => {
        if (death) throw death;
        waiting.set(++calls, { resolve, reject });
        messages.write(jsonLine({ call: calls, ...request }));
      }),
    /** Ends the process and all that it started. */
    async stop() {
      die("it was shut down");
      await ended;
      for (const pipe of child.stdio) pipe?.destroy();
    },
  };
}
