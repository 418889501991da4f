import { dirname, join } from "node:path";
import type { AgentSettings, InstallableAgent } from "../../../agents/agent.ts";
import { rejectedValue } from "../../../agents/claude/setting-values.ts";
import { defeatingVariables } from "../../../agents/claude/settings.ts";
import { listAt, offSwitchIn, readSettings, userFolder } from "../../../agents/settings-files.ts";
import { startsWithBom } from "../../../base/config/settings-text.ts";
import { readTextFile } from "../../../base/config/text-file.ts";
import { findHandlers } from "../entries.ts";
import { fail, type Problem, warn } from "./diagnosis.ts";

interface SettingsFile {
  settings: AgentSettings;
  file: string;
  value: unknown;
  holdsEntry: boolean;
}

const QUIRKS: Record<string, (file: SettingsFile) => Problem[]> = { claude, codex, copilot, droid, opencode };

/** What, in one of an agent's settings files, keeps our hook from loading or from having the last word. */
export function checkSettingsFile({ name, settings }: InstallableAgent, file: string): Problem[] {
  const { value, fault } = readSettings(settings, file);
  const read = { settings, file, value, holdsEntry: findHandlers(value).length > 0 };
  const bom = !settings.tolerates.includes("bom") && startsWithBom(file) ? "a byte order mark on line 1" : undefined;
  const offSwitch = offSwitchIn(settings, file, value);
  return [
    ...unloadable(read, bom ?? fault),
    ...(offSwitch ? [fail(`${offSwitch} in ${file} switches the hook off.`, "Remove that setting.")] : []),
    ...(QUIRKS[name]?.(read) ?? []),
  ];
}

function unloadable({ settings, file, holdsEntry }: SettingsFile, cause: string | undefined): Problem[] {
  if (!holdsEntry || !cause) return [];
  return [
    fail(`${settings.title} loads no hook from ${file}, which has ${cause}.`, "The gate is off until you mend that."),
  ];
}

function claude(read: SettingsFile): Problem[] {
  const { file, value } = read;
  const variables = defeatingVariables(value).map((name) =>
    fail(`${name} in the "env" of ${file} can run other code in place of the hook.`, "Remove that variable."),
  );
  return [...unloadable(read, rejectedValue(value)), ...variables];
}

function codex({ settings, file, holdsEntry }: SettingsFile): Problem[] {
  if (!holdsEntry) return [];
  const config = join(userFolder(settings), "config.toml");
  const text = readTextFile(config) ?? "";
  if (/^\s*(features\.)?(codex_)?hooks\s*=\s*false/m.test(text)) {
    return [fail(`"hooks = false" in ${config} switches the hook off.`, "Remove that setting.")];
  }
  if (text.includes(`${file}:pre_tool_use:`)) return [];
  return [
    warn(`Codex skips the hooks in ${file} until you trust them.`, "Start `codex`, and trust them when it asks."),
  ];
}

function copilot({ settings, file, holdsEntry }: SettingsFile): Problem[] {
  if (!holdsEntry || !file.endsWith(`/${settings.projectFile}`)) return [];
  const { value } = readSettings(settings, join(userFolder(settings), "config.json"));
  if (listAt(value, ["trustedFolders"]).some((folder) => file.startsWith(join(`${folder}`, "/")))) return [];
  return [
    warn(`Copilot CLI skips ${file} until you trust the project.`, "Start `copilot` there, and have it remember that."),
  ];
}

function opencode({ holdsEntry }: SettingsFile): Problem[] {
  const isPure = holdsEntry && /^(1|true)$/i.test(process.env.OPENCODE_PURE ?? "");
  return isPure ? [fail("OPENCODE_PURE keeps OpenCode from loading the plugin.", "Unset that variable.")] : [];
}

/** An event in hooks.json hides the same event in the settings.json beside it. */
function droid({ settings, file, holdsEntry }: SettingsFile): Problem[] {
  if (!holdsEntry || !file.endsWith(settings.file)) return [];
  const beside = join(dirname(file), "settings.json");
  const { value } = readSettings(settings, beside);
  const hidden = settings.subscriptions
    .map(({ event }) => event)
    .filter((event) => listAt(value, ["hooks", event]).length > 0);
  if (hidden.length === 0) return [];
  return [warn(`Droid now ignores your own ${hidden.join(", ")} hooks in ${beside}.`, `Move them to ${file}.`)];
}
