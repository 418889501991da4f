import { join } from "node:path";
import { readTextFile } from "../../config/json-file.ts";
import { defeatingVariables, wrongType } from "../../hosts/claude-settings.ts";
import type { InstallableHost } from "../../hosts/host.ts";
import { listAt, offSwitchIn, readSettings, userFolder } from "../../hosts/settings-files.ts";
import { findHandlers } from "../entries.ts";
import { startsWithBom } from "../settings-text.ts";
import { fail, type Problem, warn } from "./finding.ts";

/** What, in one of a host's settings files, keeps our hook from loading or from having the last word. */
export function checkSettingsFile(host: InstallableHost, file: string): Problem[] {
  const { settings } = host;
  const { value, fault } = readSettings(settings, file);
  const problems: Problem[] = [];

  const offSwitch = offSwitchIn(settings, value);
  if (offSwitch) problems.push(fail(`${offSwitch} in ${file} switches the hook off.`, "Remove that setting."));

  if (findHandlers(value).length > 0) {
    const bom = !settings.tolerates.includes("bom") && startsWithBom(file) ? "a byte order mark on line 1" : undefined;
    const cause = bom ?? fault ?? (host.name === "claude" ? wrongType(value) : undefined);
    if (cause) problems.push(fail(`${settings.title} loads no hook from ${file}, which has ${cause}.`, "Mend that."));
    if (host.name === "codex") problems.push(...codexProblems(host, file));
  }
  return host.name === "claude" ? [...problems, ...claudeProblems(file, value)] : problems;
}

function claudeProblems(file: string, value: unknown): Problem[] {
  const rules = listAt(value, ["permissions", "ask"]).filter((rule) => /^(Bash|Monitor|PowerShell)\b/.test(`${rule}`));
  const prompts = fail(
    `Your ask rules in ${file} prompt at the terminal even after you approve on the phone: ${rules.join(", ")}.`,
    `Move them from "permissions.ask" to "ask" in tapgate's config.json.`,
  );
  const variables = defeatingVariables(value).map((name) =>
    fail(`${name} in the "env" of ${file} can run other code in place of the hook.`, "Remove that variable."),
  );
  return rules.length > 0 ? [prompts, ...variables] : variables;
}

function codexProblems({ settings }: InstallableHost, file: string): Problem[] {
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
