import { rmSync } from "node:fs";
import { attempt, messageOf } from "../errors.ts";
import { type Config, loadConfig } from "./config.ts";
import { type Home, writePrivateFile } from "./home.ts";
import { readTextFile } from "./text-file.ts";

/** The config, where it loads, and why every command on this machine is blocked: it does not, or its plugins do not start. */
export function checkConfig(home: Home): { config?: Config; problem?: string } {
  let config: Config | undefined;
  try {
    config = loadConfig(home);
    return { config, problem: config.plugins.length > 0 ? readTextFile(home.pluginFault) : undefined };
  } catch (error) {
    return { config, problem: messageOf(error) };
  }
}

/** Only a hook runs the plugins, so it leaves word of how their start went. No verdict depends on that. */
export function notePluginFault(home: Home, fault: string | undefined): void {
  attempt(() => (fault ? writePrivateFile(home.pluginFault, fault) : rmSync(home.pluginFault, { force: true })));
}
