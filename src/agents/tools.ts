import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import type { Tool } from "./agent.ts";

type Input = Tool["input"];

export type ToolReader = (name: string, input: Input, cwd?: string) => Tool;

/** What each of an agent's tools does, by the agent's name for it. */
export type ToolTable = Record<string, ToolReader>;

export function toolReader(table: ToolTable): ToolReader {
  return (name, input, cwd) => {
    const read = Object.hasOwn(table, name) ? table[name] : undefined;
    return read?.(name, input, cwd) ?? { name, input, kind: "other" };
  };
}

export function runs(
  kind: "shell" | "powershell",
  keys: { description?: string; cwd?: string; unsandboxed?: string } = {},
): ToolReader {
  return (name, input, cwd = ".") => {
    const folder = textAt(input, keys.cwd);
    const command = requiredText(name, input, "command");
    const description = textAt(input, keys.description ?? "description");
    const unsandboxed = keys.unsandboxed !== undefined && Boolean(input[keys.unsandboxed]);
    return { name, input, kind, command, description, unsandboxed, cwd: folder ? resolve(cwd, folder) : undefined };
  };
}

export function touches(kind: "read" | "write", key: string): ToolReader {
  return (name, input) => ({ name, input, kind, paths: [requiredText(name, input, key)] });
}

/** Reads the names in folders, by default the current one. */
export function lists(key: string): ToolReader {
  return (name, input) => ({ name, input, kind: "read", paths: foldersAt(input, key), lists: true });
}

/** Reads everything beneath folders, by default the current one. `usualMode` is what it prints unless told otherwise. */
export function searches(key: string, globKey?: string, usualMode = "content"): ToolReader {
  return (name, input) => {
    // One text may hold several, with spaces or commas between.
    const globs = textAt(input, globKey)?.match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? undefined;
    const printsLines = !/^(?:file|count)/.test(textAt(input, "output_mode") ?? usualMode);
    const prints = printsLines ? textAt(input, "pattern") : undefined;
    return { name, input, kind: "read", paths: foldersAt(input, key), recursive: true, globs, prints };
  };
}

/** Sends away the local files that these keys name, if the call has any. */
export function uploads(...keys: string[]): ToolReader {
  return (name, input) => {
    const paths = keys
      .flatMap((key) => input[key])
      .flatMap((file) => (typeof file === "string" ? file : (textAt(Object(file), "localPath") ?? [])));
    return paths.length > 0 ? { name, input, kind: "read", paths, uploads: true } : { name, input, kind: "other" };
  };
}

/** Writes the files that a patch in OpenAI's format names. */
export function patches(key: string): ToolReader {
  return (name, input) => {
    const patch = requiredText(name, input, key);
    const paths = patch.split("\n").flatMap((line) => patchHeader(line)?.path ?? []);
    if (paths.length === 0) throw new UserError(`The ${name} call names no file.`);
    return { name, input, kind: "write", paths, patch };
  };
}

/** Agents trim a patch's lines, so a header may be indented. */
export function patchHeader(line: string): { action: string; path: string } | undefined {
  const header = /^\*\*\* ((?:Add|Update|Delete) File|Move to):\s*(.+)/s;
  const [, action, path] = header.exec(line.replaceAll("\u0085", " ").trim()) ?? [];
  return action && path ? { action, path } : undefined;
}

export const spawns: ToolReader = (name, input) => ({ name, input, kind: "spawn" });

function textAt(input: Input, key: string | undefined): string | undefined {
  const value = key && input[key];
  return typeof value === "string" ? value : undefined;
}

function requiredText(name: string, input: Input, key: string): string {
  const text = textAt(input, key);
  if (text === undefined) throw new UserError(`The ${name} call has no "${key}" string.`);
  return text;
}

function foldersAt(input: Input, key: string): string[] {
  const named = [input[key]].flat().flatMap((path) => (typeof path === "string" ? [path || "."] : []));
  return named.length > 0 ? named : ["."];
}
