import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { systemGit } from "../../policy/facts/system-git.ts";

/** These read refs and objects only: no index (so no fsmonitor or filter), diff driver or signature check. */
type Plumbing = "rev-list" | "rev-parse" | "config";

export type Git = (verb: Plumbing, ...args: string[]) => Promise<string | undefined>;

/** The function gives git's output, or undefined where git says no. It throws once the time is up. */
export function plumbingGit(cwd: string, signal: AbortSignal): Git {
  const git = systemGit(process.env.HOME);
  if (!git) throw new Error("git is not installed");
  return async (...args) => {
    const options = { cwd, env: git.env, signal, killSignal: "SIGKILL" } as const;
    const running = promisify(execFile)(git.file, [...git.flags, ...args], options);
    const output = await running.catch(() => signal.throwIfAborted());
    return output?.stdout.trim();
  };
}
