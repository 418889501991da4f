import type { Tool, ToolEvent } from "../../agents/agent.ts";
import { callKey, folderOf, textOf } from "../../agents/tool-text.ts";
import type { Clock } from "../../base/clock.ts";
import type { Home } from "../../base/config/home.ts";
import { messageOf } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { isSecretName } from "../../policy/secrets/file-names.ts";
import { MASK, type Mask } from "../../policy/secrets/mask.ts";
import type { Judgement, Verdict } from "../../policy/verdict.ts";
import { bounded } from "../../wire/event-size.ts";
import type { DecisionEvent, TrailStep } from "../../wire/events.ts";
import type { SpoolEntry } from "../../wire/protocol.ts";
import { appendToSpool } from "../../wire/spool.ts";
import { originOf } from "../requests/origin.ts";

const HAND_OVER_MS = 1000;
/** The longest command that the policy reads. Masking more, only to cut it, would cost seconds. */
const RECORDED_LENGTH = 1024 * 1024;

/** Sends entries to the service by way of the spool. A verdict never depends on it, so a failure becomes a warning. */
export class Recorder {
  warning?: string;

  constructor(private readonly home: Home) {}

  async record(event: SpoolEntry): Promise<void> {
    try {
      appendToSpool(this.home, event);
    } catch (error) {
      await this.#handOver(event).catch(() => {
        this.warning = `tapgate could not record this: ${messageOf(error)}.`;
      });
    }
  }

  async #handOver(event: SpoolEntry): Promise<void> {
    const { serviceClient } = await import("../../wire/client.ts");
    await serviceClient(this.home).deliver(JSON.stringify(bounded(event)), AbortSignal.timeout(HAND_OVER_MS));
  }
}

/** A block that does not come from the policy. */
export function refusalBy(rule: string, reason: string): Judgement {
  return { decision: "deny", rule, risk: "medium", reason };
}

/** The record of a call that was allowed or blocked on the spot. */
export function decisionRecord(
  call: ToolEvent,
  { decision, rule, risk, reason, subjects = [], findings = [] }: Judgement & Partial<Verdict>,
  steps: TrailStep[],
  { clock, mask }: { clock: Clock; mask: Mask },
): DecisionEvent {
  const { command, hide } = recorded(call.tool, mask, { findings });
  return {
    type: "decision",
    id: newId(),
    at: clock.now(),
    ...originOf(call),
    call: callKey(call),
    tool: call.tool.name,
    command,
    cwd: folderOf(call),
    outcome: decision === "allow" ? "allowed" : "blocked",
    rule,
    risk,
    reason: hide(reason),
    subjects: subjects.filter(({ value }) => hide(value) === value),
    steps,
  };
}

/** The record reaches the chat too, so it holds no secret file's content. */
export function recorded(tool: Tool, mask: Mask, verdict?: Pick<Verdict, "findings">) {
  const isSecretEdit = tool.kind === "write" && tool.paths.some(isSecretName);
  const text = textOf(isSecretEdit ? { ...tool, input: { path: tool.paths.join(", "), content: MASK } } : tool);
  // Masked past the cut, which could split a secret.
  const kept = text.slice(0, 2 * RECORDED_LENGTH);
  const hide = tool.kind === "shell" ? mask.forRecord(kept, verdict) : mask.text;
  if (text.length <= RECORDED_LENGTH) return { command: hide(kept), hide };
  return { command: `${hide(kept).slice(0, RECORDED_LENGTH)}… (cut from ${text.length} characters)`, hide };
}
