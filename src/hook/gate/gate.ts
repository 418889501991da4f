import type { HookAnswer, ToolEvent } from "../../agents/agent.ts";
import { messageOf } from "../../base/errors.ts";
import type { Judgement } from "../../policy/verdict.ts";
import type { DecisionEvent } from "../../wire/events.ts";
import { HandOver } from "../warm-judge/hand-over.ts";
import { runExtensions } from "./extensions.ts";
import { configFor, judge, savingFor } from "./judge.ts";
import { blockedMessage, faultMessage } from "./messages.ts";
import { decisionRecord, refusalBy } from "./record.ts";
import type { Surroundings } from "./surroundings.ts";
import { Trail } from "./trail.ts";
import { whoDecides } from "./who-decides.ts";

/** Decides a tool call before it runs. Whatever goes wrong blocks it. */
export async function gate(event: ToolEvent, surroundings: Surroundings): Promise<HookAnswer> {
  const { home, agent, clock, recorder, mask, timeLeft } = surroundings;
  const trail = new Trail(event, clock, mask);
  /** Gives the reason, masked. */
  const record = async (call: ToolEvent, judgement: Judgement, more?: Partial<DecisionEvent>) => {
    const decision = decisionRecord(call, judgement, trail.steps(), surroundings);
    await recorder.record({ ...decision, ...more });
    return decision.reason;
  };
  const block = async (call: ToolEvent, judgement: Judgement, message = blockedMessage): Promise<HookAnswer> => {
    return { decision: "deny", reason: message(await record(call, judgement), trail.rewriters()) };
  };

  try {
    const config = await configFor(event, home);

    // Blocks come first, so that no rewrite or plugin can lift one.
    const asWritten = await trail.run("blocks", () => judge(event, config, home, timeLeft));
    if (asWritten?.decision === "deny") return await block(event, asWritten);

    const extensions = await runExtensions(event, config, surroundings, trail);
    const { refusal, updatedInput } = extensions;
    if (refusal) {
      const message = refusal.cause === "failure" ? faultMessage : blockedMessage;
      return await block(event, refusalBy(refusal.hook, refusal.message), message);
    }

    // From here on it is the call as it will run.
    const call = updatedInput ? { ...event, tool: agent.readTool(event.tool.name, updatedInput, event.cwd) } : event;
    const verdict = await trail.run("policy", () => (updatedInput ? judge(call, config, home, timeLeft) : asWritten));
    if (verdict?.decision === "deny") return await block(call, verdict);

    const saving = await savingFor(call, verdict, surroundings);
    const { decider, asks } = await whoDecides(call, { verdict, asks: extensions.asks }, config, surroundings);

    // A call that the owner was asked about is put on record by the service.
    const fromOwner = await trail.run("approval", async () => {
      // What would run unasked asks after all if it cannot be saved.
      if (decider !== "owner" && (saving?.save() ?? true)) return undefined;
      surroundings.handOver?.();
      const { askOwner } = await import("./ask.ts");
      return askOwner(call, { verdict, asks, saving, steps: trail.steps() }, config, surroundings);
    });
    if (fromOwner?.decision === "deny") return fromOwner;

    const extras = { updatedInput, context: extensions.notes, warning: extensions.keepMetadata?.(call) };
    if (fromOwner) return { ...fromOwner, ...extras };
    if (!verdict) return { decision: "none", ...extras };
    if (decider === "agent") {
      if (verdict.decision === "ask") (await import("./left-to-agent.ts")).noteUnsure(call, home);
      await record(call, verdict, { checkpoint: saving?.id, outcome: "left" });
      return { decision: "none", ...extras };
    }
    const reason = await record(call, verdict, { checkpoint: saving?.id });
    return { decision: "allow", reason: `tapgate: ${reason}`, ...extras };
  } catch (error) {
    if (error instanceof HandOver) throw error;
    return await block(event, refusalBy("fault", messageOf(error)), faultMessage);
  } finally {
    trail.addToStats(home);
  }
}
