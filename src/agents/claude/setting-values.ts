import { listAt, valueAt } from "../settings-files.ts";

interface Expectation {
  what: string;
  holds(value: unknown): boolean;
  /** Dotted keys, in which `*` is each item of a list. */
  keys: string;
}

const oneOf = (choices: string[], keys: string): Expectation => ({
  what: `one of ${choices.join(", ")}`,
  holds: (value) => choices.some((choice) => choice === value),
  keys,
});

/** A bad entry under any other event costs only that entry. */
const inGates = (...endings: string[]) =>
  endings.flatMap((ending) => [`hooks.PreToolUse${ending}`, `hooks.PermissionRequest${ending}`]).join(" ");

/** The keys that people commonly set. Claude Code knows many more. */
const EXPECTATIONS: Expectation[] = [
  {
    what: "an object",
    holds: (value) => value instanceof Object && !Array.isArray(value),
    keys: `env hooks permissions sandbox statusLine enabledPlugins
      ${inGates(".*", ".*.hooks.*")}`,
  },
  {
    what: "a list",
    holds: Array.isArray,
    keys: `permissions.allow permissions.ask permissions.deny permissions.additionalDirectories companyAnnouncements
      enabledMcpjsonServers disabledMcpjsonServers availableModels ${inGates("", ".*.hooks")}`,
  },
  {
    what: "text",
    holds: (value) => typeof value === "string",
    keys: `$schema model agent language outputStyle apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper
      plansDirectory statusLine.command ${inGates(".*.matcher", ".*.hooks.*.command")}`,
  },
  {
    what: "a number above 0",
    holds: (value) => typeof value === "number" && value > 0,
    keys: `cleanupPeriodDays ${inGates(".*.hooks.*.timeout")}`,
  },
  {
    what: "true or false",
    holds: (value) => typeof value === "boolean",
    keys: `disableAllHooks includeCoAuthoredBy includeGitInstructions enableAllProjectMcpServers alwaysThinkingEnabled
      respectGitignore spinnerTipsEnabled autoMemoryEnabled verbose sandbox.enabled`,
  },
  oneOf(
    ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"],
    "permissions.defaultMode",
  ),
  oneOf(["command", "prompt", "agent", "http", "mcp_tool"], inGates(".*.hooks.*.type")),
  oneOf(["command"], "statusLine.type"),
];

/** Claude Code drops a whole file, hooks included, over one value that it rejects. */
export function rejectedValue(settings: unknown): string | undefined {
  for (const { what, holds, keys } of EXPECTATIONS) {
    const isWrong = (value: unknown) => value !== undefined && !holds(value);
    const key = keys.split(/\s+/).find((each) => valuesAt(settings, each.split(".")).some(isWrong));
    if (key) return `a value at "${key}" that is not ${what}`;
  }
  return undefined;
}

function valuesAt(value: unknown, [key, ...rest]: string[]): unknown[] {
  if (key === undefined) return [value];
  return (key === "*" ? listAt(value, []) : [valueAt(value, [key])]).flatMap((child) => valuesAt(child, rest));
}
