import type { AgentEvent, HookAnswer, HookOutput } from "./agent.ts";

/** Exit 0, with what there is to say in the envelope that most agents read. */
export function proceed(specific: { hookEventName: string } & Record<string, unknown>, warning?: string): HookOutput {
  const { hookEventName: _, ...fields } = specific;
  const hasFields = Object.values(fields).some((value) => value !== undefined);
  return say({ hookSpecificOutput: hasFields ? specific : undefined, systemMessage: warning });
}

/** Exit 0. With nothing to say it prints nothing, which every agent takes for "no opinion". */
export function say(fields: object): HookOutput {
  const json = JSON.stringify(fields);
  return { stdout: json === "{}" ? "" : json, stderr: "", exitCode: 0 };
}

/** Exit 2 with text on stderr stops a call on every agent. Some take exit 2 without text for a crash, and go on. */
export function block({ reason }: HookAnswer, json?: (reason: string) => object): HookOutput {
  const text = reason?.trim() || "Blocked by tapgate.";
  return { stdout: json ? JSON.stringify(json(text)) : "", stderr: text, exitCode: 2 };
}

/** An unreadable payload may have been a tool call, so it is answered as one. */
export function isGated(event: AgentEvent["type"] | undefined): event is "before-tool" | undefined {
  return event === undefined || event === "before-tool";
}

/** The answer to an event that only records. Of these, only a session's start carries text for the model. */
export function acknowledge({ context, warning }: HookAnswer, event: AgentEvent["type"]): HookOutput {
  const additionalContext = event === "session-start" ? context : undefined;
  return proceed({ hookEventName: "SessionStart", additionalContext }, warning);
}

/** The answer to an event that decides nothing, but carries text for the model. */
export function tell(hookEventName: string, { context, warning }: HookAnswer): HookOutput {
  return proceed({ hookEventName, additionalContext: context }, warning);
}

/** Claude Code's answer to PreToolUse, which other agents have adopted. */
function permissionFields({ decision, reason, updatedInput, context }: HookAnswer) {
  return {
    hookEventName: "PreToolUse",
    ...(decision !== "none" && { permissionDecision: decision, permissionDecisionReason: reason }),
    updatedInput: decision === "deny" ? undefined : updatedInput,
    additionalContext: context,
  };
}

export function permissionAnswer(answer: HookAnswer): HookOutput {
  const { decision, warning } = answer;
  if (decision !== "deny") return proceed(permissionFields(answer), warning);
  return block(answer, (reason) => ({
    hookSpecificOutput: permissionFields({ ...answer, reason }),
    systemMessage: warning,
    ...turnEnding(answer),
  }));
}

/** The answer to PermissionRequest. The dialog takes it from the JSON alone, so a refusal exits 0 too. */
export function dialogAnswer({ decision, reason, updatedInput, sessionRules, warning }: HookAnswer): HookOutput {
  const choices = {
    allow: { behavior: "allow", updatedInput, updatedPermissions: sessionRules },
    deny: { behavior: "deny", message: reason },
  };
  const choice = decision === "allow" || decision === "deny" ? choices[decision] : undefined;
  return proceed({ hookEventName: "PermissionRequest", decision: choice }, warning);
}

/** Ends the turn, but stops no tool without a deny. Codex must not get it: it would run the tool even with a deny. */
export function turnEnding({ endsTurn, reason }: HookAnswer) {
  return endsTurn ? { continue: false, stopReason: reason } : {};
}

/** For an agent that has no dependable prompt of its own: to it, "ask" may mean "run". */
export function mustBlock({ decision }: HookAnswer): boolean {
  return decision === "deny" || decision === "ask";
}
