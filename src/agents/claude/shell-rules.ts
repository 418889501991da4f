import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { fixedWordsOf } from "../../policy/engine/patterns.ts";
import { allowsAnything } from "../../policy/engine/wide-rules.ts";
import type { AgentProcess, AgentSettings, Env, ToolEvent } from "../agent.ts";
import { hasFlag } from "../session-facts.ts";
import { listAt, readSettings, settingsLevels, userFolder, valueAt } from "../settings-files.ts";
import { textOf } from "../tool-text.ts";

const WEIGHING_MODES = ["default", "acceptEdits", "plan", "auto"];
/** Where bypass mode is at hand, plan mode prompts for nothing either. */
const BYPASSES = /dangerously-skip-permissions|bypassPermissions/;
const RULE = /[^\s,(]+(\([^)]*\))?/g;

/** Whether the client is sure to weigh a command on which the hook has no opinion, and to prompt where nothing allows it. */
export function weighsCommand(
  settings: AgentSettings,
  call: ToolEvent,
  { pid, args }: Pick<AgentProcess, "pid" | "args">,
  env: Env,
): boolean {
  // The command line counts only if it is the client's own.
  if (env.CLAUDE_PID && env.CLAUDE_PID !== String(pid)) return false;
  const isAttended = env.CLAUDE_CODE_SESSION_ATTENDED === "1" && !hasFlag({ args }, "-p", "--print");
  if (!isAttended || !WEIGHING_MODES.includes(call.mode ?? "") || args.some((arg) => BYPASSES.test(arg))) return false;

  const files = [
    ...settingsLevels(settings, call.startDir, env),
    join(userFolder(settings, env), "remote-settings.json"),
  ];
  const given = valuesOf(args, /^--(managed-)?settings(=|$)/).map((text) =>
    givenSettings(settings, text, call.startDir),
  );
  const levels = [...files.map((file) => readSettings(settings, file)), ...given];
  const bypasses = (value: unknown) => valueAt(value, ["permissions", "defaultMode"]) === "bypassPermissions";
  if (levels.some(({ value, fault }) => fault || bypasses(value))) return false;

  const rules = [
    ...levels.flatMap(({ value }) => listAt(value, ["permissions", "allow"]).map(String)),
    ...valuesOf(args, /^--allowed(Tools|-tools)(=|$)/).flatMap((text) => text.match(RULE) ?? []),
  ];
  return !rules.some((rule) => opensShell(rule, call));
}

/** All from each such flag up to the next, as one text, since `ps` keeps no bounds between arguments. */
function valuesOf(args: string[], flag: RegExp): string[] {
  return args.flatMap((arg, at) => {
    if (!flag.test(arg)) return [];
    const words = [arg.replace(flag, ""), ...args.slice(at + 1)];
    const isInRule = (end: number) => /\([^)]*$/.test(words.slice(0, end).join(" "));
    const end = words.findIndex((word, at) => word.startsWith("--") && !isInRule(at));
    return (end < 0 ? words : words.slice(0, end)).join(" ").trim();
  });
}

/** The flag takes JSON or a file's path, and the prompt may follow either. */
function givenSettings(settings: AgentSettings, text: string, startDir: string): ReturnType<typeof readSettings> {
  if (text.startsWith("{")) return { value: parse(text) };
  const paths = text.split(" ").map((_, at, words) => resolve(startDir, words.slice(0, at + 1).join(" ")));
  const file = paths.findLast((path) => existsSync(path));
  return file ? readSettings(settings, file) : { value: undefined, fault: "no such file" };
}

/** `Bash` and `Bash(*)` let any command through. `Bash(env:*)` does so for one that uses `env`. */
function opensShell(rule: string, { tool }: ToolEvent): boolean {
  const [, name = "", pattern = ""] = /^([^(]*)(?:\((.*)\))?/s.exec(rule.trim()) ?? [];
  const isWildcard = name.includes("*") && !name.startsWith("mcp__");
  if (name !== "Bash" && name !== tool.name && !isWildcard) return false;
  if (/^[\s:]*(\*|$)/.test(pattern)) return true;
  const [program = ""] = fixedWordsOf(rule);
  return textOf(tool).includes(basename(program).replace("*", "")) && allowsAnything(rule);
}
