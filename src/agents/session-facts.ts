import { closeSync, openSync, readSync, statSync } from "node:fs";
import { attempt } from "../base/errors.ts";
import type { AgentProcess, SessionFacts } from "./agent.ts";

const TAIL_BYTES = 256 * 1024;
const POLLS = 10;
const POLL_MS = 40;

/** For an agent whose events do not say who is there. Without a terminal, nobody can have typed. */
export function factsFromProcess({ hasTerminal }: AgentProcess, headless: boolean): SessionFacts {
  return { headless, typed: hasTerminal && !headless };
}

export function hasFlag({ args }: Pick<AgentProcess, "args">, ...names: string[]): boolean {
  return args.some((arg) => names.some((name) => arg === name || arg.startsWith(`${name}=`)));
}

/** An agent may write its files a moment after it has started the hook. */
export async function soon<Found>(look: () => Found): Promise<Found> {
  for (let poll = 0; poll < POLLS; poll++) {
    const found = look();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return look();
}

/** The last entries of a transcript in JSON lines. */
export function transcriptTail(path: string | undefined): unknown[] {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!path || !stats?.isFile()) return [];

  const tail = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
  const file = openSync(path, "r");
  readSync(file, tail, { position: stats.size - tail.length });
  closeSync(file);
  // The first line may be cut, and the last unfinished.
  return tail
    .toString()
    .split("\n")
    .flatMap((line) => attempt(() => [JSON.parse(line)]) ?? []);
}
