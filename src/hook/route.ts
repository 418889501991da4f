import { type AgentEvent, type HookAnswer, NO_OPINION } from "../agents/agent.ts";
import { projectMask } from "../policy/facts/project-mask.ts";
import { hasCallNotes } from "../wire/call-notes.ts";
import { gate } from "./gate/gate.ts";
import type { Surroundings } from "./gate/surroundings.ts";
import { haltIfStopped } from "./stop.ts";

/** Hands an event to what deals with it. All but the gate is loaded on demand. */
export async function route(event: AgentEvent, given: Omit<Surroundings, "mask">): Promise<HookAnswer> {
  const surroundings = { ...given, mask: projectMask(event, given.env) };
  if (hasCallNotes(surroundings.home, event.session, "dialogs")) {
    await (await import("./prompts/dialogs.ts")).settleDialogs(event, surroundings).catch(() => {});
  }

  switch (event.type) {
    case "before-tool":
      return (await haltIfStopped(event, surroundings)) ?? gate(event, surroundings);
    case "prompt":
    case "form":
      return (await import("./prompts/relay.ts")).relayPrompt(event, surroundings);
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
