import { parseEnv } from "node:util";
import { UserError } from "../errors.ts";
import { writePrivateFile } from "./home.ts";
import { readForEditing } from "./settings-text.ts";
import { readTextFile } from "./text-file.ts";

/** Read line by line, so that each setting knows its place and a bad line cannot swallow the next. */
export function readEnvFile(file: string): { name: string; value: string; place: string }[] {
  return linesOf(readTextFile(file, { mayBePipe: true })).flatMap((line, index) => {
    if (line === "" || line.startsWith("#")) return [];
    const place = `${file}, line ${index + 1}`;
    const [setting] = Object.entries(parseEnv(`${line}\n`));
    if (!setting) throw new UserError(`${place}: expected NAME=value.`);
    return { name: setting[0], value: String(setting[1]), place };
  });
}

/** Sets variables, and keeps the file's other lines. */
export function saveVariables(file: string, variables: Record<string, string | undefined>): void {
  const given = Object.entries(variables).filter(([, value]) => value !== undefined);
  const kept = linesOf(readForEditing(file)).filter((line) => !given.some(([name]) => name in parseEnv(`${line}\n`)));
  writePrivateFile(file, `${[...kept, ...given.map(([name, value]) => `${name}="${value}"`)].join("\n")}\n`);
}

function linesOf(text: string | undefined): string[] {
  return (
    text
      ?.trimEnd()
      .split(/\r\n?|\n/)
      .map((line) => line.trim()) ?? []
  );
}
