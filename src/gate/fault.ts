import { messageOf } from "../config/errors.ts";
import type { Home } from "../config/home.ts";
import type { Answer, HostCall } from "../hosts/host.ts";
import { newId } from "../wire/ids.ts";
import { mask } from "../wire/mask.ts";
import { appendToSpool } from "../wire/spool.ts";
import { faultMessage } from "./agent-messages.ts";
import { textOf } from "./tool-text.ts";

const DECIDING_EVENTS = ["before-tool", "prompt", "settings-change"];

/** The last resort, for a fault outside the gate's own steps. It blocks, unless the event is known to decide nothing. */
export function answerFault(
  error: unknown,
  { home, agent, call }: { home?: Home; agent: string; call?: HostCall },
): Answer {
  if (call && !DECIDING_EVENTS.includes(call.event)) return { decision: "none" };
  const reason = mask(messageOf(error));
  const tool = call && "tool" in call ? call.tool : undefined;
  try {
    if (home) {
      appendToSpool(home, {
        ...{ type: "decision", id: newId(), at: Date.now(), agent, session: call?.session ?? "unknown" },
        ...{ project: call?.startDir ?? "", cwd: call?.cwd ?? "", tool: tool?.name ?? "" },
        command: tool ? mask(textOf(tool)) : "(unreadable input)",
        ...{ outcome: "blocked", rule: "fault", risk: "medium", reason, subjects: [], steps: [] },
      });
    }
  } catch {}
  return { decision: "deny", reason: faultMessage(reason) };
}
