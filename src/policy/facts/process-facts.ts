import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { attempt } from "../../base/errors.ts";
import { isShell } from "../../base/processes.ts";
import type { ProcessFacts } from "./facts.ts";
import { systemProgram } from "./system-git.ts";

const SEARCH_MS = 1000;
/** The variables by which agents tell their commands the session. A process keeps them when it is orphaned. */
const SESSION_VARIABLES = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"];

export interface RunningSession {
  id: string;
  /** The agent's pid. Undefined where the hook did not see the session start. */
  agent(): number | undefined;
}

interface Row {
  pid: number;
  parent: number;
  args: string;
}

export function processFacts(session: RunningSession, gateHome: string): ProcessFacts {
  let table: Map<number, Row> | undefined;
  /** A process and its ancestors, nearest first. */
  function lineOf(pid: number): Row[] {
    table ??= readTable();
    const line: Row[] = [];
    for (let row = table.get(pid); row && !line.includes(row); row = table.get(row.parent)) line.push(row);
    return line;
  }

  const isTapgates = ({ args }: Row) => args.includes(gateHome) || /(^|\/)tapgate(-judge| serve)\b/.test(args);

  return {
    tapgates() {
      table ??= readTable();
      // A hook, such as this one, is gone by the time that the command runs.
      const lasting = [...table.values()].filter(({ args }) => !args.includes(" --host "));
      return lasting.filter(isTapgates).map(({ pid }) => pid);
    },

    list(program, args) {
      if (session.agent() === undefined) return undefined;
      // Apple's pgrep leaves out its ancestors, which need not be the command's.
      const output = run(program, program === "pgrep" && process.platform === "darwin" ? ["-a", ...args] : args);
      return output !== undefined && /^[\d\s]*$/.test(output) ? (output.match(/\d+/g) ?? []).map(Number) : undefined;
    },

    isSessions(pid) {
      const agent = session.agent();
      if (agent === undefined) return false;
      const line = lineOf(pid);
      const above = new Set([...lineOf(agent), ...lineOf(process.pid)]);
      const branch = line.filter((row) => !above.has(row));
      const top = branch.at(-1);
      if (!top || branch.some((row) => isTapgates(row) || /(^|[\s/])tapgate(\s|$)/.test(row.args))) return false;
      // The agent runs commands in a shell. Its other children, such as MCP servers, are part of it.
      if (top.parent === agent) return isShell({ name: basename(top.args.split(" ", 1)[0] ?? "") });
      return SESSION_VARIABLES.some((name) => environmentOf(top.pid).includes(`${name}=${session.id}`));
    },
  };
}

function readTable(): Map<number, Row> {
  const lines = run("ps", ["-Aww", "-o", "pid=", "-o", "ppid=", "-o", "args="]) ?? "";
  const rows = [...lines.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, args = ""]) => {
    return { pid: Number(pid), parent: Number(parent), args: args.trim() };
  });
  return new Map(rows.map((row) => [row.pid, row]));
}

function environmentOf(pid: number): string[] {
  if (process.platform === "linux")
    return attempt(() => readFileSync(`/proc/${pid}/environ`, "utf8").split("\0")) ?? [];
  return run("ps", ["-Eww", "-o", "command=", "-p", String(pid)])?.split(/\s/) ?? [];
}

/** Undefined where the program fails. Each of these exits with 1 when it finds nothing. */
function run(program: string, args: string[]): string | undefined {
  const file = systemProgram(program);
  if (!file) return undefined;
  // A pattern must match as it will for the command.
  const { LANG, LC_ALL, LC_CTYPE } = process.env;
  const options = { encoding: "utf8", env: { LANG, LC_ALL, LC_CTYPE }, timeout: SEARCH_MS } as const;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout, error } = spawnSync(file, args, options);
  return !error && (status === 0 || status === 1) ? stdout : undefined;
}
