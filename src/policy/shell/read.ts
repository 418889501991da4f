import { parse } from "unbash";
import { Budget } from "./limits.ts";
import { readings } from "./readings.ts";
import type { Scope } from "./scope.ts";
import type { Input, ShellStep } from "./steps.ts";
import { NUMBER, UNKNOWN, type Value } from "./value.ts";
import { walkScript } from "./walk.ts";

interface ShellContext {
  cwd?: string;
  /** What is known at the start, such as `HOME`. */
  variables?: Record<string, Value>;
  input?: Input;
  /** What an invocation prints, where that is known without running it. */
  predictOutput?: Scope["predictOutput"];
  /** For a script inside a command, that command's budget. */
  budget?: Budget;
}

/** Everything that bash or zsh could do for a command, as a flat list. Throws a LimitError for one that is past a limit. */
export function readShell(command: string, context: ShellContext = {}): ShellStep[] {
  const {
    cwd = UNKNOWN,
    variables = {},
    input,
    predictOutput = () => undefined,
    budget = new Budget(command),
  } = context;
  const steps: ShellStep[] = [];
  const source = command.replaceAll(UNKNOWN, "\uFFFD").replaceAll(NUMBER, "\uFFFD");
  if (source !== command) steps.push({ kind: "unreadable", text: command, why: "holds a control character" });

  budget.spend(source.length);
  const script = parse(source);
  const start = { dirs: [cwd], variables: new Map(Object.entries(variables)) };
  for (const reading of readings()) {
    walkScript(script, start, {
      source,
      original: true,
      input,
      passes: 1,
      reading,
      steps,
      budget,
      predictOutput,
      walkScript,
    });
  }
  return steps;
}
