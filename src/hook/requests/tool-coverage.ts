import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Tool } from "../../agents/agent.ts";
import type { Home } from "../../base/config/home.ts";
import { coverageOfFetch, coverageOfMcpTool, coverageOfRead } from "../../policy/capabilities/agent-tools.ts";
import { machineFacts } from "../../policy/facts/machine-facts.ts";
import type { Capability } from "../../policy/verdict.ts";

/** Each set of capabilities that would cover a call of one of the agent's own tools. */
export function coverageOfTool({ tool, cwd }: { tool: Tool; cwd: string }, home: Home): Capability[][] {
  const facts = machineFacts({ gateHome: home.dir, userHome: homedir() });
  const name = tool.name.toLowerCase();
  if (tool.kind === "read") {
    // A grant to read a folder is no leave to send its files away.
    if (tool.uploads) return [];
    // A pattern may lead out of the folder that the call names.
    const pattern = name === "glob" ? String(tool.input.pattern) : "";
    if (/\.\.|[{,][/~]/.test(pattern)) return [];
    const paths = /^[/~]/.test(pattern) ? [pattern.replace(/\/[^/]*[*?[{].*/s, "") || "/"] : tool.paths;
    return coverageOfRead({ ...tool, paths, cwd: resolve(cwd) }, facts);
  }
  if (tool.name.startsWith("mcp__")) return coverageOfMcpTool(tool.name, tool.input, resolve(cwd), facts);
  const { url } = tool.input;
  return name === "webfetch" && typeof url === "string" ? coverageOfFetch(url) : [];
}
