import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "jsonc-parser";
import * as z from "zod/mini";
import type { Agent, AgentSettings, InstallableAgent } from "../../agents/agent.ts";
import { AGENTS } from "../../agents/agents.ts";
import { noteInstall } from "../../agents/installs.ts";
import { listAt, settingsFile, userFolder } from "../../agents/settings-files.ts";
import { loadConfig } from "../../base/config/config.ts";
import { checkSocketPath, type Home } from "../../base/config/home.ts";
import { type JsonPath, withoutValue, withValue } from "../../base/config/json-edit.ts";
import { parseJsonText } from "../../base/config/json-file.ts";
import { BOM, readForEditing, replaceSettings, startsWithBom } from "../../base/config/settings-text.ts";
import { UserError } from "../../base/errors.ts";
import { copyPlugin, removePlugin } from "./agent-plugin.ts";
import { readCommandLine } from "./doctor/command-line.ts";
import { checkSettingsFile } from "./doctor/settings.ts";
import { entriesFor, findHandlers, type Handler, missingKeys } from "./entries.ts";
import { isPortable } from "./entry-command.ts";
import { copyHook } from "./hook-copy.ts";
import { keepNode, lastingNodePath, nodeInHome } from "./node-path.ts";

type Entries = ReturnType<typeof entriesFor>;

export interface InstallOptions {
  project?: string;
  /** Whether the entries serve every machine that shares the file. By default they stay as they are. */
  portable?: boolean;
}

/** The agents that this user has run, or could. */
export function findAgents(): InstallableAgent[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return AGENTS.filter(
    ({ settings }) =>
      existsSync(userFolder(settings)) || folders.some((dir) => existsSync(join(dir, settings.program))),
  );
}

/** Puts the gate in the user's settings for an agent, or a project's. `warnings` say why it is not yet in force. */
export function installHook(home: Home, agent: InstallableAgent, { project, portable: wanted }: InstallOptions = {}) {
  // A joined machine reaches its service over the network.
  if (!existsSync(home.remote)) checkSocketPath(home);
  const { settings } = agent;
  const file = settingsFile(settings, projectFolder(project));
  const before = readEditable(file, settings);
  const earlier = findHandlers(parse(before));
  const portable = wanted ?? earlier.some(({ command }) => isPortable(command));
  const entries = entriesFor(agent, home, loadConfig(home).timeoutSeconds, portable);
  const after = withEntries(before, settings, entries);
  if (!holdsOnly(after, settings, entries)) {
    throw new UserError(`${file} has a key twice among its hooks. Merge the two, then install again.`);
  }

  if (portable || lastingNodePath(home) === nodeInHome(home)) keepNode(home);
  const hook = copyHook(home);
  // Noted first, so that a running session takes the change for the owner's.
  const deciding = entries.filter(({ role }) => role !== "records").map(({ event, entry }) => [event, entry]);
  noteInstall(home.dir, file, { host: agent.name, entries: Object.fromEntries(deciding) });
  const hasNewEntries = save(file, settings, before, after);
  // The plugin comes last and goes first, since without its entries it blocks every tool.
  const changed = copyPlugin(settings, file) || hasNewEntries;

  const warnings = checkSettingsFile(agent, file).map(({ message, fix }) => `${message} ${fix}`);
  if (!portable && project === undefined) warnings.push(...sharingWarnings(agent, file, earlier));
  return { file, changed, hook, warnings };
}

/** The hook's copy stays in the home, since running sessions and other settings may still call it. */
export function uninstallHook(home: Home, { settings }: InstallableAgent, project?: string) {
  const file = settingsFile(settings, projectFolder(project));
  const before = readEditable(file, settings);
  const after = withoutHandlers(before);
  noteInstall(home.dir, file, undefined);
  const hadPlugin = removePlugin(settings, file);
  if (after === before) return { file, changed: hadPlugin };
  if (isDeepStrictEqual(parse(after), settings.requiredKeys)) rmSync(file);
  else save(file, settings, before, after);
  return { file, changed: true };
}

/** Sets one of the agent's own settings, in the user's file. */
export function setAgentSetting({ settings }: InstallableAgent, key: string, value: unknown): void {
  const file = settingsFile(settings);
  const before = readEditable(file, settings);
  save(file, settings, before, withValue(before, [key], value));
}

function projectFolder(project?: string): string | undefined {
  if (project === undefined) return undefined;
  if (statSync(project, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(project);
  throw new UserError(`${project} is not a folder. Give --project the folder that the agent starts in.`);
}

/** A file that we could not edit safely is refused, with its line and cause. */
function readEditable(file: string, { eventsAt, subscriptions }: AgentSettings): string {
  const text = readForEditing(file) ?? "";
  const lists = Object.fromEntries(subscriptions.map(({ event }) => [event, z.optional(z.array(z.unknown()))]));
  const schema = eventsAt.reduceRight<z.ZodMiniType>(
    (inner, key) => z.object({ [key]: z.optional(inner) }),
    z.object(lists),
  );
  parseJsonText(file, text, schema);
  if (parse(text) !== undefined) return text;
  return `${text.trim() && `${text}\n`}{}\n`;
}

function save(file: string, { tolerates }: AgentSettings, before: string, after: string): boolean {
  const hadBom = startsWithBom(file);
  const keepsBom = hadBom && tolerates.includes("bom");
  if (after === before && hadBom === keepsBom) return false;
  replaceSettings(file, keepsBom ? BOM + after : after);
  return true;
}

function holdsOnly(text: string, { eventsAt }: AgentSettings, entries: Entries): boolean {
  const value: unknown = parse(text);
  const holds = ({ event, entry }: Entries[number]) =>
    listAt(value, [...eventsAt, event]).some((each) => isDeepStrictEqual(each, entry));
  return entries.every(holds) && findHandlers(value).length === entries.length;
}

function withEntries(before: string, settings: AgentSettings, entries: Entries): string {
  const text = missingKeys(settings, parse(before)).reduce(
    (edited, [key, value]) => withValue(edited, [key], value),
    before,
  );
  if (holdsOnly(text, settings, entries)) return text;
  return entries.reduce(
    (edited, { event, entry }) => withValue(edited, [...settings.eventsAt, event, -1], entry),
    withoutHandlers(text),
  );
}

function withoutHandlers(text: string): string {
  const value: unknown = parse(text);
  const [handler] = findHandlers(value);
  if (!handler) return text;
  const edited = withoutValue(text, entryAround(value, handler.path));
  return edited === text ? text : withoutHandlers(edited);
}

/** A handler that is alone under its matcher takes the matcher with it. */
function entryAround(value: unknown, path: JsonPath): JsonPath {
  const isAlone = path.at(-2) === "hooks" && listAt(value, path.slice(0, -1)).length === 1;
  return isAlone && typeof path.at(-3) === "number" ? path.slice(0, -2) : path;
}

/** For the user's own settings, once this machine's paths have replaced the `earlier` entries. */
function sharingWarnings({ name, settings }: InstallableAgent, file: string, earlier: Handler[]): string[] {
  const above = dirname(userFolder(settings));
  const target = realpathSync(file);
  const isLinked = target !== join(realpathSync(above), relative(above, file));
  const foreign = earlier.map(({ command }) => readCommandLine(command).hook).find((hook) => !existsSync(hook));
  if (!isLinked && !foreign) return [];

  const sign = isLinked ? `is a link to ${target}` : `named a hook that this machine lacks (${foreign})`;
  return [
    `${file} ${sign}. If other machines share it, this one's paths will block every tool there. ` +
      `For entries that work on all, run \`tapgate install --host ${name} --portable\` on each.`,
  ];
}

/** What an installed hook sends to the chat. The owner should not first learn that from the chat itself. */
export function describeSending(home: Home, agent: Agent): string[] {
  const { relay } = loadConfig(home);
  const sent = [
    relay.includes("prompts") &&
      agent.readPrompt &&
      "the agent's own prompts (diffs, tool arguments, questions, plans)",
    relay.includes("turns") && "the agent's last message when a turn ends",
  ].filter(Boolean);
  if (sent.length === 0) return [];
  return [
    `Besides shell commands, your chat gets ${sent.join(" and ")}.`,
    `Secrets are masked, and a secret file's content is never sent. "relay" in ${home.config} turns this off.`,
  ];
}
