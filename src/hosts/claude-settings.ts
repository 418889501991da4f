import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { HostSettings } from "./host.ts";
import { type Install, readInstalls } from "./installs.ts";
import { listAt, offSwitchIn, readSettings, settingsLevels, valueAt } from "./settings-files.ts";

/** These run other code in place of the hook or ahead of it. The entry itself is proof against NODE_OPTIONS and PATH. */
const DEFEATING_VARIABLE =
  /^(CLAUDE_CODE_(SHELL_PREFIX|SIMPLE|SAFE_MODE)|LD_(PRELOAD|AUDIT)|DYLD_INSERT_LIBRARIES|OPENSSL_CONF|SHELLOPTS|BASH_ENV|BASH_FUNC_.*)$/;

/** Claude Code drops a whole file, hooks included, when a key that it knows has the wrong type. `*` is each item. */
const TYPES = {
  object: `env hooks permissions sandbox statusLine attribution enabledPlugins extraKnownMarketplaces
    hooks.PreToolUse.* hooks.PreToolUse.*.hooks.* hooks.PermissionRequest.* hooks.PermissionRequest.*.hooks.*`,
  list: `permissions.allow permissions.ask permissions.deny permissions.additionalDirectories companyAnnouncements
    enabledMcpjsonServers disabledMcpjsonServers availableModels hooks.PreToolUse hooks.PreToolUse.*.hooks
    hooks.PermissionRequest hooks.PermissionRequest.*.hooks`,
  string: `$schema model agent language outputStyle apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper
    plansDirectory permissions.defaultMode hooks.PreToolUse.*.matcher hooks.PreToolUse.*.hooks.*.command
    hooks.PermissionRequest.*.matcher hooks.PermissionRequest.*.hooks.*.command`,
  number: "cleanupPeriodDays hooks.PreToolUse.*.hooks.*.timeout hooks.PermissionRequest.*.hooks.*.timeout",
  boolean: `disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled respectGitignore
    spinnerTipsEnabled autoMemoryEnabled`,
};

/**
 * What would stop the gate once the client takes up a change to `changed`.
 * It then reloads every level, a change that we refused earlier included, so every level is judged.
 */
export function switchesOff(settings: HostSettings, changed: string, startDir: string): string | undefined {
  // Only an installed entry listens for changes, and the installed hook lies in its home.
  const installs = Object.entries(readInstalls(dirname(process.argv[1] ?? "")));
  const files = new Set([...(changed.endsWith(".json") ? [changed] : []), ...settingsLevels(settings, startDir)]);
  for (const file of files) {
    const { value, fault } = readSettings(settings, file);
    const install = installs.find(([installed]) => realPath(installed) === realPath(file))?.[1];
    // One that the session already runs with has not stopped this very hook.
    const variable = defeatingVariables(value).find((name) => valueAt(value, ["env", name]) !== process.env[name]);
    const cause =
      offSwitchIn(settings, value) ??
      (variable && `the variable ${variable}`) ??
      (install && (fault ?? wrongType(value) ?? lostEntry(install, value)));
    if (cause) return file === changed ? cause : `${cause} in ${file}`;
  }
  return undefined;
}

export function defeatingVariables(value: unknown): string[] {
  return Object.entries(valueAt(value, ["env"]) ?? {})
    .filter(([name, text]) => DEFEATING_VARIABLE.test(name) && text !== "")
    .map(([name]) => name);
}

export function wrongType(value: unknown): string | undefined {
  const typeOf = (found: unknown) => (Array.isArray(found) ? "list" : found === null ? "null" : typeof found);
  for (const [type, keys] of Object.entries(TYPES)) {
    const isWrong = (found: unknown) => found !== undefined && typeOf(found) !== type;
    const key = keys.split(/\s+/).find((each) => valuesAt(value, each.split(".")).some(isWrong));
    if (key) return `a value of the wrong type at "${key}" (expected: ${type})`;
  }
  return undefined;
}

function valuesAt(value: unknown, [key, ...rest]: string[]): unknown[] {
  if (key === undefined) return [value];
  return (key === "*" ? listAt(value, []) : [valueAt(value, [key])]).flatMap((child) => valuesAt(child, rest));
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
