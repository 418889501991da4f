// Settings that are harmless to read, unless someone has put a credential in them.
import type { Facts } from "../facts/facts.ts";
import { holdsCredential } from "./keys.ts";

const AGENT_FOLDERS =
  "claude codex gemini factory copilot cursor opencode vscode windsurf continue zed roo kiro amazonq";
const SETTINGS_FILES = [
  new RegExp(
    `/(\\.(${AGENT_FOLDERS.replaceAll(" ", "|")})|\\.github/copilot)/[^/]+\\.(jsonc?|toml|ya?ml)(\\.\\w+)?$`,
    "i",
  ),
  /[/._-]mcp([._-][\w.-]+)?\.(jsonc?|toml|ya?ml)(\.\w+)?$/i,
  /\/(opencode\.jsonc?|claude_desktop_config\.json|\.aider\.conf\.yml)$/i,
  /\/(\.git\/(.+\/)?config(\.worktree)?|\.?gitconfig[\w.-]*|\.config\/git\/config|\.gitmodules|\.lfsconfig)$/i,
];

/** An agent's, an MCP client's or git's. */
export function isSettingsFile(path: string): boolean {
  return SETTINGS_FILES.some((form) => form.test(path));
}

/** One that is too large to read counts as holding one. */
export function isSettingsWithCredential(path: string, facts: Facts): boolean {
  if (!isSettingsFile(path) || facts.kindOf(path) !== "file") return false;
  const text = facts.readText(path);
  return text === undefined || holdsCredential(text);
}
