import { UserError } from "../config/errors.ts";
import type { Tool } from "./host.ts";

type Input = Tool["input"];

/** What each of a host's tools does, by the host's name for it. */
export type ToolTable = Record<string, (name: string, input: Input) => Tool>;
type Reader = ToolTable[string];

export function toolReader(table: ToolTable): Reader {
  return (name, input) => (Object.hasOwn(table, name) && table[name]?.(name, input)) || { name, input, kind: "other" };
}

export function textAt(input: Input, key: string | undefined): string | undefined {
  const value = key && input[key];
  return typeof value === "string" ? value : undefined;
}

export function requiredText(name: string, input: Input, key: string): string {
  const text = textAt(input, key);
  if (text === undefined) throw new UserError(`The ${name} call has no "${key}" string.`);
  return text;
}

export function runs(kind: "shell" | "powershell", keys: { description?: string; cwd?: string } = {}): Reader {
  return (name, input) => ({
    name,
    input,
    kind,
    command: requiredText(name, input, "command"),
    description: textAt(input, keys.description ?? "description"),
    cwd: textAt(input, keys.cwd) || undefined,
  });
}

export function touches(kind: "read" | "write", key: string): Reader {
  return (name, input) => ({ name, input, kind, paths: [requiredText(name, input, key)] });
}

/** Reads the names in a folder, by default the current one. */
export function lists(key: string): Reader {
  return (name, input) => ({ name, input, kind: "read", paths: [textAt(input, key) || "."] });
}

/** Reads everything beneath a folder, by default the current one. */
export function searches(key: string): Reader {
  return (name, input) => ({ name, input, kind: "read", paths: [textAt(input, key) || "."], recursive: true });
}

export const spawns: Reader = (name, input) => ({ name, input, kind: "spawn" });
