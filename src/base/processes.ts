import { readFileSync } from "node:fs";
import { basename } from "node:path";

const SHELLS = /^-?(ba|da|z|k|a|fi)?sh$/;

interface ProcessInfo {
  pid: number;
  parent: number;
  name: string;
  /** When it started, in the system's own terms. It tells this process from a later one with the same pid. */
  started: string;
  hasTerminal: boolean;
}

/** Undefined where no such process runs. One that has ended and only waits for its parent does not run. */
export async function inspectProcess(pid: number): Promise<ProcessInfo | undefined> {
  try {
    const { state, ...found } = process.platform === "linux" ? fromProc(pid) : await fromPs(pid);
    return state.startsWith("Z") ? undefined : { pid, ...found };
  } catch {
    return undefined;
  }
}

export function isShell({ name }: Pick<ProcessInfo, "name">): boolean {
  return SHELLS.test(name);
}

/** The nearest of a process and its ancestors that is not a shell. Agents start their hooks through one. */
export async function skipShells(pid: number): Promise<ProcessInfo | undefined> {
  const found = await inspectProcess(pid);
  return found && isShell(found) ? skipShells(found.parent) : found;
}

/** A process's command line. Outside Linux, an argument with spaces comes as several. */
export async function argumentsOf(pid: number): Promise<string[]> {
  if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
  return (await ps(pid, "args=")).split(" ");
}

function fromProc(pid: number) {
  const [, name = "", rest = ""] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8")) ?? [];
  const fields = rest.split(" ");
  const [state = "", parent, , , terminal] = fields;
  return { name, state, parent: Number(parent), started: fields[19] ?? "", hasTerminal: terminal !== "0" };
}

async function fromPs(pid: number) {
  const [state = "", parent, terminal = "?", ...words] = (await ps(pid, "state=,ppid=,tty=,lstart=,comm=")).split(
    /\s+/,
  );
  const [time, path] = [words.slice(0, 5), words.slice(5)];
  const hasTerminal = !terminal.startsWith("?");
  return { name: basename(path.join(" ")), state, parent: Number(parent), started: time.join(" "), hasTerminal };
}

async function ps(pid: number, columns: string): Promise<string> {
  const { execFileSync } = await import("node:child_process");
  // The start time must read the same to every caller.
  const env = { LC_ALL: "C", TZ: "UTC" };
  return execFileSync("/bin/ps", ["-ww", "-o", columns, "-p", String(pid)], { encoding: "utf8", env }).trim();
}
