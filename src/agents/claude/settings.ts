import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Home } from "../../base/config/home.ts";
import type { AgentSettings, Env, EventOf } from "../agent.ts";
import { type Install, readInstalls } from "../installs.ts";
import { listAt, offSwitchIn, readSettings, settingsLevels, valueAt } from "../settings-files.ts";
import { rejectedValue } from "./setting-values.ts";

/** These run other code in place of the hook or ahead of it. The entry itself is proof against NODE_OPTIONS and PATH. */
const DEFEATING_VARIABLE =
  /^(CLAUDE_CODE_(SHELL_PREFIX|SIMPLE|SAFE_MODE)|LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|OPENSSL_CONF|SHELLOPTS|BASH_ENV|BASH_FUNC_.*)$/;

/**
 * What would stop the gate once the client takes up a change to `changed`.
 * It then reloads every level, a change that we refused earlier included, so every level is judged.
 */
export function switchesOff(
  settings: AgentSettings,
  { file: changed, startDir }: EventOf<"settings-change">,
  home: Home,
  env: Env,
): string | undefined {
  const installs = Object.entries(readInstalls(home.dir));
  const files = new Set([...(changed.endsWith(".json") ? [changed] : []), ...settingsLevels(settings, startDir, env)]);
  for (const file of files) {
    const { value, fault } = readSettings(settings, file);
    const install = installs.find(([installed]) => realPath(installed) === realPath(file))?.[1];
    // A variable that the session already has is harmless, since this hook is running in spite of it.
    const variable = defeatingVariables(value).find((name) => valueAt(value, ["env", name]) !== env[name]);
    const cause =
      offSwitchIn(settings, file, value) ??
      (variable && `the variable ${variable}`) ??
      (install && (fault ?? rejectedValue(value) ?? lostEntry(install, value)));
    if (cause) return file === changed ? cause : `${cause} in ${file}`;
  }
  return undefined;
}

export function defeatingVariables(value: unknown): string[] {
  return Object.entries(valueAt(value, ["env"]) ?? {})
    .filter(([name, text]) => DEFEATING_VARIABLE.test(name) && text !== "")
    .map(([name]) => name);
}

function lostEntry({ entries }: Install, value: unknown): string | undefined {
  const isIntact = (event: string) =>
    listAt(value, ["hooks", event]).some((each) => isDeepStrictEqual(each, entries[event]));
  const lost = Object.keys(entries).find((event) => !isIntact(event));
  return lost && `tapgate's ${lost} entry removed or altered`;
}

/** A file that was just deleted is still known by its folder. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
