import type { ToolEvent } from "../../agents/agent.ts";
import type { Config } from "../../base/config/config.ts";
import type { Verdict } from "../../policy/verdict.ts";
import { hasCallNotes } from "../../wire/call-notes.ts";
import type { Grounds } from "../requests/build.ts";
import type { Surroundings } from "./surroundings.ts";

/** Who has the last word on a call that is not blocked, with the asks that the owner is shown beside the verdict. */
export async function whoDecides(
  call: ToolEvent,
  { verdict, asks: pluginAsks }: Pick<Grounds, "verdict" | "asks">,
  config: Config,
  surroundings: Surroundings,
): Promise<{ decider: "policy" | "agent" | "owner"; asks: Grounds["asks"] }> {
  const asks = [...pluginAsks];
  if (mayBeForAgent(call, verdict, surroundings)) {
    const { asksAfterRefusal, isForAgent } = await import("./left-to-agent.ts");
    asks.push(...asksAfterRefusal(call, surroundings));
    const isLeft = verdict && asks.length === 0 && (await isForAgent(call, verdict, config, surroundings));
    if (isLeft) return { decider: "agent", asks };
  }
  return { decider: asks.length > 0 || verdict?.decision === "ask" ? "owner" : "policy", asks };
}

/** False for nearly every call, which then does not load the service's client. */
function mayBeForAgent({ session }: ToolEvent, verdict: Verdict | undefined, { home }: Surroundings): boolean {
  const isInDoubt = verdict?.findings.some(({ unsure, rule }) => unsure || rule === "unproven-code");
  return isInDoubt || hasCallNotes(home, session, "refusals");
}
