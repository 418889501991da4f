import { type Config, defaultConfig, loadConfig } from "../config/config.ts";
import { messageOf } from "../config/errors.ts";
import type { Answer } from "../hosts/host.ts";
import type { Judgement } from "../policy/verdict.ts";
import { newId } from "../wire/ids.ts";
import { mask } from "../wire/mask.ts";
import { blockedMessage, faultMessage } from "./agent-messages.ts";
import { contextOf, eventsOf } from "./contexts.ts";
import { type Ruling, registerDecidingSteps } from "./deciding-steps.ts";
import type { Engine } from "./engine.ts";
import { createJudge } from "./judge.ts";
import { metadataNotes } from "./metadata.ts";
import { stepsOf } from "./recorder.ts";
import { folderOf, keyOf, textOf } from "./tool-text.ts";
import type { ToolCall, Visit } from "./visit.ts";

/** Decides a tool call before it runs. Whatever goes wrong blocks it. */
export async function decide(visit: Visit<ToolCall>, engine: Engine): Promise<Answer> {
  const { home, call, project, origin } = visit;
  let ruling: Ruling = { tool: call.tool };
  try {
    const config = configFor(visit);
    const events = eventsOf(call);
    const first = contextOf(call, origin.project);
    ruling = registerDecidingSteps(engine, visit, config, events.slice(-1));
    await engine.extend(home, config, project, first.session);
    const { context, refusal } = await engine.fire(events, first);
    if (refusal !== undefined) return ruling.answer ?? (await refuse(visit, engine, ruling, refusal));

    const { tool, verdict } = ruling;
    if (Object.keys(context.metadata).length > 0)
      metadataNotes(visit).write(keyOf({ ...call, tool }), context.metadata);
    const extras = { updatedInput: tool === call.tool ? undefined : tool.input, context: engine.additionalContext() };
    if (ruling.answer) return { ...ruling.answer, ...extras };
    if (verdict?.decision !== "allow") return { decision: "none", ...extras };
    await record(visit, engine, ruling, verdict);
    return { decision: "allow", reason: `tapgate: ${mask(verdict.reason, verdict)}`, ...extras };
  } catch (error) {
    const reason = mask(messageOf(error));
    await record(visit, engine, ruling, { decision: "deny", rule: "fault", risk: "medium", reason });
    return { decision: "deny", reason: faultMessage(reason) };
  }
}

/** A broken config must not stop the agent from using its other tools, and the file guards need none. */
function configFor(visit: Visit<ToolCall>): Config {
  try {
    return loadConfig(visit.home);
  } catch (error) {
    const { tool } = visit.call;
    const fallback = defaultConfig();
    if ("command" in tool || createJudge(visit, fallback)(tool)?.decision === "ask") throw error;
    return fallback;
  }
}

async function refuse(visit: Visit<ToolCall>, engine: Engine, ruling: Ruling, refusal: string): Promise<Answer> {
  const last = engine.runs.at(-1);
  const reason = mask(refusal, ruling.verdict);
  const byStep = { decision: "deny", rule: last?.name ?? "fault", risk: "medium", reason } as const;
  await record(visit, engine, ruling, ruling.verdict?.decision === "deny" ? ruling.verdict : byStep);
  return { decision: "deny", reason: last?.error === undefined ? blockedMessage(reason) : faultMessage(reason) };
}

function record(visit: Visit<ToolCall>, engine: Engine, { tool, verdict }: Ruling, judgement: Judgement) {
  return visit.recorder.record({
    type: "decision",
    id: newId(),
    at: Date.now(),
    ...visit.origin,
    call: keyOf({ ...visit.call, tool }),
    tool: tool.name,
    command: mask(textOf(tool), verdict),
    cwd: folderOf(visit.call, tool),
    outcome: judgement.decision === "allow" ? "allowed" : "blocked",
    rule: judgement.rule,
    risk: judgement.risk,
    reason: mask(judgement.reason, verdict),
    subjects: verdict?.subjects.filter(({ value }) => mask(value) === value) ?? [],
    steps: stepsOf(engine.runs),
  });
}
