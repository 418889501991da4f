import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream";
import split from "split2";
import * as z from "zod/mini";
import { attempt, messageOf, UserError } from "../../base/errors.ts";

export interface PastCommand {
  command: string;
  cwd: string;
  /** Where its session started, which decides the project. */
  startDir: string;
  /** A resumed session repeats its earlier calls under the same ids. */
  id?: string;
  /** A list may say which session and repository each line is from. A transcript is one session. */
  session?: string;
  source?: string;
}

const label = z.catch(z.optional(z.string()), undefined);
const commandLine = z.object({ command: z.string(), cwd: z.nullish(z.string()), session: label, source: label });
const transcriptLine = z.object({ cwd: z.string(), message: z.object({ content: z.unknown() }) });
const shellCall = z.object({
  type: z.literal("tool_use"),
  name: z.literal("Bash"),
  id: z.optional(z.string()),
  input: z.object({ command: z.string() }),
});
const text = z.optional(z.string());
const fileCall = z.object({
  type: z.literal("tool_use"),
  name: z.enum(["Read", "Write", "Edit"]),
  input: z.object({ file_path: z.string(), content: text, old_string: text, new_string: text }),
});

export type PastFileCall = z.output<typeof fileCall>["input"];

/** The JSONL files at or beneath the paths, a folder's oldest first. With none given, Claude Code's transcripts, if there are any. */
export function findTranscripts(paths: string[] = []): string[] {
  const usual = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects");
  return (paths.length > 0 ? paths : [usual].filter(existsSync)).flatMap((path) => {
    try {
      if (!statSync(path).isDirectory()) return path;
      const entries = readdirSync(path, { recursive: true, withFileTypes: true });
      const files = entries.flatMap((entry) =>
        entry.isFile() && entry.name.endsWith(".jsonl") ? join(entry.parentPath, entry.name) : [],
      );
      const changedAt = new Map(files.map((file) => [file, statSync(file).mtimeMs]));
      return [...changedAt].sort(([, a], [, b]) => a - b).map(([file]) => file);
    } catch (error) {
      throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
    }
  });
}

/** Each line that is not blank, as JSON. One that is not valid is undefined. */
export async function* jsonLines(input: NodeJS.ReadableStream): AsyncGenerator<unknown> {
  // Not readline: from Node 24 it also ends a line at U+2028, which JSON may hold. A read error ends the loop.
  const lines: AsyncIterable<string> = pipeline(input, split("\n"), () => {});
  for await (const line of lines) {
    if (line.trim() !== "") yield attempt(() => JSON.parse(line.trim()));
  }
}

/** A line of `{"command", "cwd"}`, whose session is taken to start in that folder. */
export function readPastCommand(line: unknown): PastCommand | undefined {
  const { data } = commandLine.safeParse(line);
  const cwd = resolve(data?.cwd ?? "");
  return data && { ...data, cwd, startDir: cwd };
}

/** The calls in a transcript or a list of commands, and undefined for each line that is not JSON. */
export async function* callsIn(file: string): AsyncGenerator<PastCommand | PastFileCall | undefined> {
  let startDir: string | undefined;
  const startDirs = new Map<string, string>();
  try {
    for await (const line of jsonLines(createReadStream(file))) {
      const listed = readPastCommand(line);
      if (listed?.session) {
        listed.startDir = startDirs.get(listed.session) ?? listed.startDir;
        startDirs.set(listed.session, listed.startDir);
      }
      if (listed || line === undefined) yield listed;
      const { data: entry } = transcriptLine.safeParse(line);
      if (!entry) continue;
      startDir ??= entry.cwd;
      for (const block of [entry.message.content].flat()) {
        const { data: call } = shellCall.safeParse(block);
        if (call) yield { command: call.input.command, cwd: entry.cwd, startDir, id: call.id };
        const { data: onFile } = fileCall.safeParse(block);
        if (onFile) yield onFile.input;
      }
    }
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
