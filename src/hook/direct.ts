// Calls that come from the command line or the MCP server, not from an agent's hook.

import type { HookAnswer, Tool, ToolEvent } from "../agents/agent.ts";
import { claude } from "../agents/claude/claude.ts";
import { systemClock } from "../base/clock.ts";
import { loadConfig } from "../base/config/config.ts";
import type { Home } from "../base/config/home.ts";
import { messageOf } from "../base/errors.ts";
import { projectMask } from "../policy/facts/project-mask.ts";
import { APPROVAL_TOOL } from "../wire/request.ts";
import { askOwner } from "./gate/ask.ts";
import { gate } from "./gate/gate.ts";
import { faultMessage } from "./gate/messages.ts";
import { Recorder } from "./gate/record.ts";
import type { Surroundings } from "./gate/surroundings.ts";

export interface DirectAnswer {
  approved: boolean;
  message: string;
}

/** Puts a command through the whole gate without running it. `command` is the one that was judged. */
export async function askAboutCommand(home: Home, command: string, signal: AbortSignal) {
  const answer = await gate(callOf("cli", claude.readTool("Bash", { command })), surroundingsOf(home, signal));
  return { ...directAnswer(answer), command: String(answer.updatedInput?.command ?? command) };
}

/** Asks the owner about anything at all. No rule or grant can answer in their place. */
export async function requestApproval(request: {
  home: Home;
  action: string;
  description?: string;
  signal: AbortSignal;
}): Promise<DirectAnswer> {
  const { home, action, description, signal } = request;
  const tool: Tool = { name: APPROVAL_TOOL, kind: "other", input: { action, ...(description && { description }) } };
  const grounds = { asks: [{ hook: "request-approval", message: "the agent asks for your yes" }], steps: [] };
  try {
    return directAnswer(await askOwner(callOf("mcp", tool), grounds, loadConfig(home), surroundingsOf(home, signal)));
  } catch (error) {
    return { approved: false, message: faultMessage(messageOf(error)) };
  }
}

/** The process that started this one stands for the session. */
function callOf(agent: string, tool: Tool): ToolEvent {
  const cwd = process.cwd();
  return { type: "before-tool", agent, session: `p${process.ppid}`, cwd, startDir: cwd, tool, canPrompt: false };
}

function surroundingsOf(home: Home, signal: AbortSignal): Surroundings {
  return {
    home,
    agent: { readTool: claude.readTool, inspectSession: claude.inspectSession },
    env: process.env,
    clock: systemClock,
    recorder: new Recorder(home),
    mask: projectMask({ startDir: process.cwd(), cwd: process.cwd() }, process.env),
    timeLeft: () => Infinity,
    watchAgent: async () => signal,
  };
}

function directAnswer({ decision, reason = "" }: HookAnswer): DirectAnswer {
  return { approved: decision === "allow", message: reason };
}
