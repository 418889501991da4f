// An agent that runs no commands as hooks gets a plugin that does, beside the file with the entries.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { AgentSettings } from "../../agents/agent.ts";
import { replaceSettings } from "../../base/config/settings-text.ts";
import { readTextFile } from "../../base/config/text-file.ts";

export const pluginBeside = (file: string) => file.replace(/\.json$/, ".js");

const built = (plugin: string) => readFileSync(join(import.meta.dirname, plugin), "utf8");

export function lacksPlugin({ plugin }: AgentSettings, file: string): boolean {
  return plugin !== undefined && readTextFile(pluginBeside(file)) !== built(plugin);
}

/** True where it was missing or outdated. */
export function copyPlugin(settings: AgentSettings, file: string): boolean {
  if (!settings.plugin || !lacksPlugin(settings, file)) return false;
  replaceSettings(pluginBeside(file), built(settings.plugin));
  return true;
}

/** True where there was one. */
export function removePlugin({ plugin }: AgentSettings, file: string): boolean {
  if (!plugin || readTextFile(pluginBeside(file)) === undefined) return false;
  rmSync(pluginBeside(file));
  return true;
}
