import { parseEnv } from "node:util";
import { writePrivateFile } from "../config/home.ts";
import { readTextFile } from "../config/json-file.ts";

/** Sets variables in a `.env` file, and keeps its other lines. */
export function saveVariables(file: string, variables: Record<string, string | undefined>): void {
  const given = Object.entries(variables).filter(([, value]) => value !== undefined);
  const isReplaced = (line: string) => given.some(([name]) => name in parseEnv(line.trim()));
  const kept = readTextFile(file)?.trimEnd().split(/\r?\n/) ?? [];
  const lines = [...kept.filter((line) => !isReplaced(line)), ...given.map(([name, value]) => `${name}="${value}"`)];
  writePrivateFile(file, `${lines.join("\n")}\n`);
}
