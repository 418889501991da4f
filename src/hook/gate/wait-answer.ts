import type { HookAnswer } from "../../agents/agent.ts";
import type { AskRequest } from "../../wire/request.ts";
import type { WaitResult } from "../../wire/wait.ts";
import { NO_DETOUR, sentence } from "./messages.ts";

/** What the agent is told when a wait ends. Each ending says what to do next. */
export function answerFor(
  { state, by = "the owner", note, stopped }: WaitResult,
  kind: AskRequest["kind"],
): HookAnswer {
  const deny = (reason: string): HookAnswer => ({ decision: "deny", reason: `tapgate: ${reason} ${NO_DETOUR}` });
  if (stopped) return deny("The owner has stopped this session. End your turn now.");
  const why = note ? ` ${sentence(note)}` : "";
  if (state === "denied" && (kind === "plan" || kind === "question")) {
    const lead = kind === "plan" ? "sent the plan back. Keep planning." : "declined to answer. Use your own judgement.";
    return { decision: "deny", reason: `tapgate: the owner (${by}) ${lead}${note ? ` They say:${why}` : ""}` };
  }
  const subject = kind === "command" ? "this command" : "this call";
  switch (state) {
    case "approved":
    case "allowed":
      return { decision: "allow", reason: `tapgate: approved by ${by}.` };
    case "at-desk":
      return { decision: "ask", reason: "tapgate: answer here, or on your phone in a moment." };
    case "denied":
      return deny(`the owner (${by}) denied ${subject}.${note ? ` Their reason:${why}` : ""} Carry on without it.`);
    case "blocked":
      return deny(`${subject} needs the owner and was denied without asking.${why} Carry on with other work.`);
    case "expired":
      return deny("the request expired with no answer from the owner. Carry on with other work, and say what is left.");
    case "cancelled":
      return deny("the request was cancelled before the owner answered. Run it again if it is still needed.");
    case "unreachable":
      return deny(`${subject} needs the owner, who is unreachable.${why} Tell the user, and carry on without it.`);
  }
}
