import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { readTextFile } from "../base/config/text-file.ts";
import { attempt } from "../base/errors.ts";
import { findCheckout, worktreesOf } from "../policy/facts/project.ts";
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
  const named = folderVariable && env[folderVariable];
  if (named) return resolve(named);
  const configHome = dirname(folder) === ".config" && env.XDG_CONFIG_HOME;
  return configHome ? resolve(configHome, basename(folder)) : resolve(homedir(), folder);
}

/** The file that holds our entries: a project's, or else the user's. */
export function settingsFile(settings: AgentSettings, project?: string): string {
  return project === undefined ? join(userFolder(settings), settings.file) : resolve(project, settings.projectFile);
}

/** Every file that a session in `project` takes settings from. */
export function settingsLevels(settings: AgentSettings, project: string, env?: Env): string[] {
  const { user = [], project: inProject = [], repository = [] } = settings.otherFiles ?? {};
  const checkout = findCheckout(resolve(project));
  // A worktree takes them from the main checkout.
  const root = checkout && (worktreesOf(checkout)[0] ?? checkout);
  const files = [
    ...[settings.file, ...user].map((file) => join(userFolder(settings, env), file)),
    ...[settings.projectFile, ...inProject].map((file) => resolve(project, file)),
    ...(root ? repository.map((file) => join(root, file)) : []),
  ];
  return [...new Set([...files, ...systemFiles(settings)])];
}

export function systemFiles({ otherFiles }: AgentSettings): string[] {
  return (otherFiles?.system ?? []).flatMap((path) => {
    if (!path.endsWith(".d")) return path;
    const names = attempt(() => readdirSync(path)) ?? [];
    return names.filter((name) => name.endsWith(".json") && !name.startsWith(".")).map((name) => join(path, name));
  });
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

/** The setting that stops hooks from running, as it is spelled, if the `value` of `file` holds one. */
export function offSwitchIn(settings: AgentSettings, file: string, value: unknown): string | undefined {
  const { offSwitches, systemOffSwitch } = settings;
  const found = Object.entries(offSwitches).find(([key, off]) => valueAt(value, key.split(".")) === off);
  if (found) return `"${found[0]}": ${found[1]}`;
  return systemFiles(settings).includes(file) ? systemOffSwitch?.(value) : undefined;
}
