import type { EventOf } from "../../agents/agent.ts";
import { loadConfig } from "../../base/config/config.ts";
import { submit } from "../gate/ask.ts";
import { judge, savingFor } from "../gate/judge.ts";
import { refusalNotes } from "../gate/left-to-agent.ts";
import type { Surroundings } from "../gate/surroundings.ts";
import { relayedRequest } from "../requests/build.ts";

const REASON_LENGTH = 500;

/** Shows the owner what the agent's auto mode refused. The agent does not wait: a late approval asks it to retry. */
export async function reportRefusal(event: EventOf<"refusal">, surroundings: Surroundings): Promise<void> {
  const { home, mask, timeLeft } = surroundings;
  const config = loadConfig(home);
  if (!config.relay.includes("prompts")) return;
  const prompt: EventOf<"prompt"> = { ...event, type: "prompt", onScreen: false, suggestions: [] };
  // The late approval is bound to what the call would do now.
  const saving = await savingFor(prompt, await judge(prompt, config, home, timeLeft), surroundings);
  const request = relayedRequest(prompt, { kind: "permission", approve: () => ({}) }, config, surroundings, saving);
  const reason = mask.text(event.reason).slice(0, REASON_LENGTH);
  refusalNotes(home, event.session).write(request.digest, { digest: request.digest, reason });
  await submit({ ...request, refusal: reason }, surroundings);
}
