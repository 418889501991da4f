import { existsSync } from "node:fs";
import { type AgentEvent, type HookAnswer, NO_OPINION, type ToolEvent } from "../agents/agent.ts";
import { mayChangeFiles } from "../agents/tool-text.ts";
import { attempt } from "../base/errors.ts";
import { projectMask } from "../policy/facts/project-mask.ts";
import { hasCallNotes } from "../wire/call-notes.ts";
import { PROBE_SESSION } from "../wire/spool.ts";
import { gate } from "./gate/gate.ts";
import { decisionRecord, refusalBy } from "./gate/record.ts";
import type { Surroundings } from "./gate/surroundings.ts";

const STOPPED = "The owner stopped this session.";
const STOP_ADVICE =
  "Make no more tool calls, and end your turn. A typed prompt, or their reply or `resume`, lifts the stop.";

/** Hands an event to what deals with it. All but the gate is loaded on demand. */
export async function route(event: AgentEvent, given: Omit<Surroundings, "mask">): Promise<HookAnswer> {
  const surroundings = { ...given, mask: projectMask(event, given.env) };
  if (hasCallNotes(surroundings.home, event.session, "dialogs")) {
    await (await import("./prompts/dialogs.ts")).settleDialogs(event, surroundings).catch(() => {});
  }
  if (movesCheckpoints(event)) (await import("./checkpoints.ts")).keepCheckpoints(event, surroundings);
  if (["turn-start", "turn-end", "turn-failure"].includes(event.type)) {
    const { keepSecretHashes } = await import("../undo/secret-hashes.ts");
    attempt(() => keepSecretHashes(surroundings.home, surroundings.mask.values()));
  }
  const answer = await answerTo(event, surroundings);
  if (!hasCallNotes(surroundings.home, event.session, "undos")) return answer;
  const { withUndoNews } = await import("./undo-news.ts");
  return attempt(() => withUndoNews(answer, event, surroundings)) ?? answer;
}

async function answerTo(event: AgentEvent, surroundings: Surroundings): Promise<HookAnswer> {
  switch (event.type) {
    case "before-tool":
      return (await haltIfStopped(event, surroundings)) ?? gate(event, surroundings);
    case "prompt":
    case "form":
      return (await import("./prompts/relay.ts")).relayPrompt(event, surroundings);
    case "refusal":
      await (await import("./prompts/refusal.ts")).reportRefusal(event, surroundings);
      return NO_OPINION;
    case "waiting":
      await (await import("./prompts/dialogs.ts")).reportWait(event, surroundings);
      return NO_OPINION;
    case "settings-change":
      return (await import("./gate/notices.ts")).guardSettings(event, surroundings);
    case "turn-start":
    case "turn-end":
    case "turn-failure":
      return (await import("./session.ts")).followSession(event, surroundings);
    case "session-start":
    case "session-end":
      await (await import("./session.ts")).followSession(event, surroundings);
      return (await import("./gate/observe.ts")).observe(event, surroundings);
    case "other":
      return NO_OPINION;
    default:
      return (await import("./gate/observe.ts")).observe(event, surroundings);
  }
}

function movesCheckpoints(event: AgentEvent): boolean {
  if (event.type === "after-tool") return mayChangeFiles(event.tool);
  return ["session-start", "turn-start", "turn-end", "turn-failure", "subagent-stop"].includes(event.type);
}

/** Denies any call of a session that the owner has stopped. It looks only at files in the home. */
async function haltIfStopped(call: ToolEvent, surroundings: Surroundings): Promise<HookAnswer | undefined> {
  const { home, recorder } = surroundings;
  // The doctor runs nothing, and must see what the gate would say.
  if (call.session === PROBE_SESSION) return undefined;
  if (existsSync(home.remote)) await (await import("./session.ts")).keepInTouch(call, home);
  if (!existsSync(home.stops)) return undefined;

  if (!(await (await import("./session.ts")).isStopped(call, surroundings))) return undefined;
  await recorder.record(decisionRecord(call, refusalBy("stopped", STOPPED), [], surroundings));
  return { decision: "deny", reason: `tapgate: ${STOPPED} ${STOP_ADVICE}`, endsTurn: true };
}
