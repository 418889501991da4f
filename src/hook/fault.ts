import type { AgentEvent, HookAnswer, HookOutput, InstallableAgent } from "../agents/agent.ts";
import { block, say } from "../agents/output.ts";
import { failsClosed } from "../agents/settings-files.ts";
import type { Home } from "../base/config/home.ts";
import { messageOf } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { projectMask } from "../policy/facts/project-mask.ts";
import type { Mask } from "../policy/secrets/mask.ts";
import { appendToSpool } from "../wire/spool.ts";
import { faultMessage } from "./gate/messages.ts";
import { recorded } from "./gate/record.ts";

const DECIDING_EVENTS = ["before-tool", "settings-change"];

/** As much as the hook had learnt when the fault came. */
export interface FaultContext {
  agent?: InstallableAgent;
  home?: Home;
  payload?: unknown;
  event?: AgentEvent;
}

/** The last resort, for a fault outside the gate's own steps. It blocks, unless the event only records or relays. */
export function replyToFault(error: unknown, known: FaultContext): HookOutput {
  const { agent, payload, event } = known;
  const eventName: unknown = Object(payload).hook_event_name;
  const subscription = agent?.settings.subscriptions.find((each) => each.event === eventName);
  if (event ? !DECIDING_EVENTS.includes(event.type) : subscription && !failsClosed(subscription)) return say({});

  const mask = projectMask(event, process.env);
  const reason = mask.text(messageOf(error));
  record(reason, known, mask);
  const answer: HookAnswer = { decision: "deny", reason: faultMessage(reason) };
  // One agent runs the command on seeing another's JSON. A refusal without any stops them all.
  const agentInDoubt = !agent || (eventName && !subscription);
  return agentInDoubt ? block(answer) : agent.reply(answer, event?.type);
}

function record(reason: string, { agent, home, event }: FaultContext, mask: Mask): void {
  if (!agent || !home) return;
  const tool = event && "tool" in event ? event.tool : undefined;
  try {
    appendToSpool(home, {
      type: "decision",
      id: newId(),
      at: Date.now(),
      agent: agent.name,
      session: event?.session ?? "unknown",
      project: event?.startDir ?? "",
      cwd: event?.cwd ?? "",
      tool: tool?.name ?? "",
      command: tool ? recorded(tool, mask).command : "(unreadable input)",
      outcome: "blocked",
      rule: "fault",
      risk: "medium",
      reason,
      subjects: [],
      steps: [],
    });
  } catch {
    // The block stands, on record or not.
  }
}
