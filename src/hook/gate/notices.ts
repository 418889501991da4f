import { type AgentEvent, type EventOf, type HookAnswer, NO_OPINION } from "../../agents/agent.ts";
import { newId } from "../../base/ids.ts";
import { serviceClient } from "../../wire/client.ts";
import type { SessionNotice } from "../../wire/protocol.ts";
import { originOf } from "../requests/origin.ts";
import type { Surroundings } from "./surroundings.ts";

const NOTICE_MS = 1000;

/** Refuses a change to the agent's settings that would switch the gate off, and tells the owner. */
export async function guardSettings(
  event: EventOf<"settings-change">,
  surroundings: Surroundings,
): Promise<HookAnswer> {
  const { agent, home, env, clock, recorder, mask } = surroundings;
  const cause = await agent.switchesOff?.(event, home, env);
  if (!cause) return NO_OPINION;

  const message = `A change to ${event.file} would switch tapgate off (${cause}). The running session ignores it, but a new one will not: undo it, then run \`tapgate doctor\`.`;
  await recorder.record({ id: newId(), at: clock.now(), type: "notice", message: mask.text(message) });
  await notify(event, "settings-change", message, surroundings);
  return { decision: "deny", reason: message };
}

/** The agent is not held up for a service that is down. */
export async function notify(
  event: AgentEvent,
  kind: SessionNotice["kind"],
  text: string,
  { home, mask }: Surroundings,
) {
  try {
    await serviceClient(home).notify(
      { ...originOf(event), kind, message: mask.text(text) },
      AbortSignal.timeout(NOTICE_MS),
    );
  } catch {}
}
