import type { Tool } from "./agent.ts";

/** All that a call would do, as the owner is shown it: a command, or a tool's name and every input. */
export function textOf(tool: Tool): string {
  if ("command" in tool) return tool.command;
  const inputs = Object.entries(tool.input).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return [tool.name, ...inputs].join("\n");
}

/** What ties a call's events together. Not every agent gives its calls an id. */
export function callKey({ callId, tool }: { callId?: string; tool: Tool }): string {
  if (callId) return callId;
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(textOf(tool))) hash = Math.imul(hash ^ byte, 0x01000193);
  return `fnv-${(hash >>> 0).toString(36)}`;
}

export function folderOf({ cwd, tool }: { cwd: string; tool: Tool }): string {
  return ("cwd" in tool && tool.cwd) || cwd;
}

/** As far as tapgate follows it. Nothing is known of an MCP tool. */
export function mayChangeFiles(tool: Tool): boolean {
  return "command" in tool || tool.kind === "write" || (tool.kind === "other" && tool.removesWorktree !== undefined);
}
