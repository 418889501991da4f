import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { readTextFile } from "../base/config/text-file.ts";
import type { AgentSettings, Env, Subscription } from "./agent.ts";

/** Whether a hook that crashes or is missing must stop what it was asked about. */
export function failsClosed({ role }: Subscription): boolean {
  return role === "waits" || role === "decides";
}

export const plainEntry: AgentSettings["entry"] = (command, timeout, { matcher }) => ({
  matcher,
  hooks: [{ type: "command", command, timeout }],
});

export function userFolder({ folder, folderVariable }: AgentSettings, env: Env = process.env): string {
  return resolve((folderVariable && env[folderVariable]) || join(homedir(), folder));
}

/** The file that holds our entries: a project's, or else the user's. */
export function settingsFile(settings: AgentSettings, project?: string): string {
  return project === undefined ? join(userFolder(settings), settings.file) : resolve(project, settings.projectFile);
}

/** Every file that a session in `project` takes settings from. */
export function settingsLevels(settings: AgentSettings, project: string, env?: Env): string[] {
  const { user = [], project: inProject = [], system = [] } = settings.otherFiles ?? {};
  const files = [
    ...[settings.file, ...user].map((file) => join(userFolder(settings, env), file)),
    ...[settings.projectFile, ...inProject].map((file) => resolve(project, file)),
  ];
  return [...new Set([...files, ...system])];
}

/** As much as can be made of a settings file. `fault` is why the agent itself would not parse it. */
export function readSettings({ tolerates }: AgentSettings, file: string): { value: unknown; fault?: string } {
  const text = readTextFile(file) ?? "";
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, {
    disallowComments: !tolerates.includes("comments"),
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (!first) return { value };
  const before = text.slice(0, first.offset);
  const causes = [
    { found: text[first.offset] === "/", cause: "a comment" },
    { found: before.trimEnd().endsWith(",") && /[\]}]/.test(text.charAt(first.offset)), cause: "a trailing comma" },
  ];
  const cause = causes.find(({ found }) => found)?.cause ?? `a syntax error (${printParseErrorCode(first.error)})`;
  return { value, fault: `${cause} on line ${before.split("\n").length}` };
}

export function valueAt(value: unknown, path: (string | number)[]): unknown {
  return path.reduce((parent, key) => (parent instanceof Object ? Reflect.get(parent, key) : undefined), value);
}

export function listAt(value: unknown, path: (string | number)[]): unknown[] {
  const list = valueAt(value, path);
  return Array.isArray(list) ? list : [];
}

/** The setting that stops hooks from running, as it is spelled, if `value` holds one. */
export function offSwitchIn({ offSwitches }: AgentSettings, value: unknown): string | undefined {
  const found = Object.entries(offSwitches).find(([key, off]) => valueAt(value, key.split(".")) === off);
  return found && `"${found[0]}": ${found[1]}`;
}
