import type { ParsedScript } from "unbash";
import type { Budget } from "./limits.ts";
import type { Reading } from "./readings.ts";
import type { ExitStates, State } from "./state.ts";
import type { Input, Invocation, ShellStep, Source } from "./steps.ts";
import type { Value } from "./value.ts";

/** Where in a command the analysis stands. */
export interface Scope {
  /** The text that the parser's offsets refer to. */
  source: string;
  /** `source` is the command itself. */
  original: boolean;
  input?: Input;
  /** How often the loops around it are walked. */
  passes: number;
  /** Collects the states in which `break` and `continue` leave the loops around it. */
  jumps?: State[];
  /** The latest invocation that must have worked for the shell to get here. */
  onlyAfter?: Invocation;
  reading: Reading;
  steps: ShellStep[];
  budget: Budget;
  predictOutput(invocation: Invocation): Value | undefined;
  /** Lets the expansion of a word walk a script inside it, without importing the walker that imports it. */
  walkScript(script: ParsedScript, state: State, scope: Scope): Walked;
}

export interface Walked extends ExitStates {
  /** The invocation whose output is all that the command prints, if there is one. */
  printer?: Invocation;
  /** What a simple command starts. */
  invocation?: Invocation;
}

export interface Located {
  pos: number;
  end: number;
}

export function sourceOf({ pos, end }: Located, scope: Scope): Source {
  const text = scope.source.slice(pos, end);
  return scope.original ? { text, span: { start: pos, end } } : { text };
}

export function markUnreadable(node: Located, scope: Scope, why: string): void {
  scope.steps.push({ kind: "unreadable", ...sourceOf(node, scope), why });
}
