import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { parse, quote } from "shell-quote";
import type { InstallableAgent } from "../../../agents/agent.ts";
import { locateHome } from "../../../base/config/home.ts";
import { PROBE_SESSION } from "../../../wire/spool.ts";

const PROBE_LIMIT_MS = 20_000;

/** The parts of an entry's command line. */
export function readCommandLine(line: string) {
  const words = parse(line, process.env)
    .filter((word) => typeof word === "string")
    .map((word) => word.replace(/^~(?=\/)/, process.env.HOME ?? "~"));
  const at = words.findLastIndex((word) => word.endsWith("hook.cjs"));
  const flag = { type: "string" } as const;
  const options = { host: flag, home: flag, "max-wait": flag };
  const { values } = parseArgs({ args: words.slice(at + 1), options, strict: false });
  return {
    node: words[at - 1] ?? "",
    hook: words[at] ?? "",
    agent: String(values.host ?? "claude"),
    home: locateHome(values.home?.toString()),
    maxWait: values["max-wait"] === undefined ? undefined : Number(values["max-wait"]),
    blocksOnCrash: /\|\|\s*exit 2\s*$/.test(line),
  };
}

/** Runs the line as its agent would. Gives the fault, unless it passes a harmless command and blocks a forbidden one. */
export function probe({ settings }: InstallableAgent, line: string, cwd: string): string | undefined {
  const [{ event }] = settings.subscriptions;
  const call = { hook_event_name: event, session_id: PROBE_SESSION, cwd, tool_name: settings.shellTool };
  const judge = (command: string) => {
    const input = JSON.stringify({ ...call, tool_input: { command } });
    return spawnSync("/bin/sh", ["-c", line], { input, cwd, encoding: "utf8", timeout: PROBE_LIMIT_MS });
  };

  const harmless = judge("pwd");
  if (harmless.status !== 0) return `did not allow \`pwd\`: ${harmless.error?.message ?? harmless.stderr.trim()}`;
  // The one block that no setting can soften.
  const forbidden = quote(["ls", readCommandLine(line).home.dir]);
  const { status, stderr } = judge(forbidden);
  return status === 2 && stderr ? undefined : `did not block \`${forbidden}\``;
}
