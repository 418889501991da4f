import type { Answer, HookOutput, HostCall } from "./host.ts";

/** Exit 0. With nothing to say it prints nothing, which every host takes for "no opinion". */
export function proceed(specific: { hookEventName: string } & Record<string, unknown>, warning?: string): HookOutput {
  const { hookEventName: _, ...fields } = specific;
  const hasFields = Object.values(fields).some((value) => value !== undefined);
  const json = JSON.stringify({ hookSpecificOutput: hasFields ? specific : undefined, systemMessage: warning });
  return { stdout: json === "{}" ? "" : json, stderr: "", exitCode: 0 };
}

/** Exit 2 with text on stderr stops a call on every host. Some take exit 2 without text for a crash, and go on. */
export function block({ reason }: Answer, json?: (reason: string) => object): HookOutput {
  const text = reason?.trim() || "Blocked by tapgate.";
  return { stdout: json ? JSON.stringify(json(text)) : "", stderr: text, exitCode: 2 };
}

/** An unreadable payload may have been a tool call, so it is answered as one. */
export function isGated(event: HostCall["event"] | undefined): event is "before-tool" | undefined {
  return event === undefined || event === "before-tool";
}

/** The answer to an event that only records. Of these, only a session's start carries text for the model. */
export function acknowledge({ context, warning }: Answer, event: HostCall["event"]): HookOutput {
  const additionalContext = event === "session-start" ? context : undefined;
  return proceed({ hookEventName: "SessionStart", additionalContext }, warning);
}

/** Claude Code's answer to PreToolUse, which other hosts have adopted. */
export function permissionAnswer(answer: Answer): HookOutput {
  const { decision, reason, updatedInput, context, warning } = answer;
  const common = { hookEventName: "PreToolUse", additionalContext: context };
  if (decision === "none") return proceed({ ...common, updatedInput }, warning);
  const decided = (text?: string) => ({ ...common, permissionDecision: decision, permissionDecisionReason: text });
  if (decision !== "deny") return proceed({ ...decided(reason), updatedInput }, warning);
  return block(answer, (text) => ({ hookSpecificOutput: decided(text), systemMessage: warning }));
}
