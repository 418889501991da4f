import { existsSync } from "node:fs";
import type { AgentEvent, HookAnswer } from "../../agents/agent.ts";
import { callKey } from "../../agents/tool-text.ts";
import { loadConfig, type Profile } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { messageOf } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { visibleLine } from "../../base/visible.ts";
import { alwaysBlocked } from "../../policy/engine/built-in-blocks.ts";
import { dropCallNotes } from "../../wire/call-notes.ts";
import type { Refusals } from "../../wire/protocol.ts";
import { originOf } from "../requests/origin.ts";
import { runExtensions } from "./extensions.ts";
import type { Surroundings } from "./surroundings.ts";
import { Trail } from "./trail.ts";

// The agent is waiting, and agents allow little time at the end of a session.
const BRIEFING_MS = 500;
const DELIVERY_MS = 1000;

const RUNS_AT_ONCE: Record<Profile, string> = {
  readonly: "reading",
  standard: "reading, and the project's tests, builds and linters",
  relaxed:
    "reading, checks, edits, commits, installing the committed dependencies, plain scripts of your own, and removing files or ending processes that this session made",
};

type Observed = AgentEvent & {
  type: "after-tool" | "session-start" | "session-end" | "subagent-start" | "subagent-stop";
};

/** Records an event that decides nothing, and tells the plugins. No fault here may block the agent. */
export async function observe(event: Observed, surroundings: Surroundings): Promise<HookAnswer> {
  const { home, clock } = surroundings;
  const trail = new Trail(event, clock, surroundings.mask);
  const isStart = event.type === "session-start";
  const answer = (context: (string | undefined)[], fault?: string): HookAnswer => ({
    decision: "none",
    context: context.filter(Boolean).join("\n") || undefined,
    warning: isStart && fault ? `tapgate will block commands: ${fault}` : undefined,
  });

  await trail.run("record", () => record(event, surroundings));
  if (isStart) await retryDelivery(surroundings).catch(() => {});
  const briefed = isStart ? await trail.run("briefing", () => briefing(event, home)).catch(() => {}) : undefined;
  if (event.type === "session-end") await trail.run("clear-up", () => clearUp(event, surroundings)).catch(() => {});
  try {
    const { notes, refusal } = await runExtensions(event, loadConfig(home), surroundings, trail);
    return answer([briefed?.context, notes], refusal?.message);
  } catch (error) {
    return answer([briefed?.context], messageOf(error));
  } finally {
    trail.addToStats(home);
  }
}

async function record(event: Observed, { recorder, clock }: Surroundings): Promise<undefined> {
  const stamp = { id: newId(), at: clock.now(), ...originOf(event) };
  if (event.type !== "after-tool") return void (await recorder.record({ ...stamp, type: event.type }));
  // These are seldom decided by the gate, and would swamp the log.
  if (event.tool.kind === "read" || event.tool.kind === "other") return;
  const { succeeded: ok, durationMs } = event;
  await recorder.record({ ...stamp, type: "result", call: callKey(event), ok, durationMs });
}

async function briefing(event: AgentEvent, home: Home): Promise<HookAnswer> {
  const config = loadConfig(home);
  const denied = config.deny.map((rule) => (typeof rule === "string" ? { pattern: rule } : rule));
  const refused = await recentRefusals(event, home).catch((): Refusals => []);
  const item = (what: string, why?: string) => `- ${visibleLine(what, 120)}${why ? ` (${visibleLine(why, 200)})` : ""}`;
  const lines = [
    `tapgate checks your shell commands. These run at once: ${RUNS_AT_ONCE[config.profile]}. The rest may wait for the owner's approval.`,
    `Always blocked: ${alwaysBlocked(config.soften).join("; ")}.`,
    ...(denied.length > 0 ? ["The owner also blocks:"] : []),
    ...denied.slice(0, 10).map(({ pattern, reason }) => item(pattern, reason)),
    ...(refused.length > 0 ? ["The owner recently refused these in this project. Do not try them again:"] : []),
    ...refused.map(({ command, note }) => item(command, note)),
  ];
  return { decision: "none", context: lines.join("\n") };
}

async function recentRefusals(event: AgentEvent, home: Home): Promise<Refusals> {
  const { serviceClient } = await import("../../wire/client.ts");
  return serviceClient(home).refusals(originOf(event).project, AbortSignal.timeout(BRIEFING_MS));
}

async function clearUp({ session }: AgentEvent, surroundings: Surroundings): Promise<undefined> {
  dropCallNotes(surroundings.home, session);
  if (existsSync(surroundings.home.remote)) await deliverRecords(surroundings);
}

/** Nobody sees a warning at the end of a session, so a delivery that failed is tried again where one is seen. */
async function retryDelivery(surroundings: Surroundings): Promise<void> {
  if (!existsSync(surroundings.home.remote)) return;
  const { backlogOf } = await import("../../wire/spool-delivery.ts");
  if (backlogOf(surroundings.home).fault) await deliverRecords(surroundings);
}

async function deliverRecords({ home, recorder }: Surroundings): Promise<void> {
  const { serviceClient } = await import("../../wire/client.ts");
  const { deliverSpool } = await import("../../wire/spool-delivery.ts");
  const delivery = await deliverSpool(home, serviceClient(home), AbortSignal.timeout(DELIVERY_MS));
  if (delivery.state === "failed") recorder.warning = delivery.warning;
}
