import { exactPattern } from "../policy/engine/patterns.ts";
import { type DecisionEvent, type DecisionOutcome, decisionEvent } from "./events.ts";
import { AGENT_PROMPT, APPROVAL_TOOL, type AskRequest } from "./request.ts";

interface Conclusion {
  outcome: DecisionOutcome;
  at: number;
  waitedMs: number;
  by?: string;
  note?: string;
}

/** The record of a request. The service writes it; so does a hook that hears nothing, and the first one counts. */
export function decisionOn(request: AskRequest, conclusion: Conclusion): DecisionEvent {
  const { rule, risk, reason } = request.parts[0] ?? AGENT_PROMPT;
  const subject = { kind: request.kind === "command" ? undefined : request.kind, command: summaryOf(request) };
  // Parsing keeps only what belongs on record.
  return decisionEvent.parse({
    ...request,
    ...conclusion,
    ...subject,
    type: "decision",
    rule,
    risk,
    reason,
    guarded: request.parts.some(({ guarded }) => guarded) || undefined,
    ...grantFor(request),
  });
}

/** The one grant that would have saved the ask. Granting one part of several would not have. */
function grantFor({ parts }: AskRequest): Pick<DecisionEvent, "pattern" | "capability"> {
  const patterns = new Set(
    parts.map(({ grantable, coveredBy }) =>
      grantable && !coveredBy?.length ? exactPattern(grantable.words) : grantable?.pattern,
    ),
  );
  const [first, ...others] = parts.flatMap(({ coveredBy }) => coveredBy?.[0] ?? [undefined]);
  const isOnly = first && others.every((other) => other?.id === first.id);
  return { pattern: patterns.size === 1 ? [...patterns][0] : undefined, capability: isOnly ? first : undefined };
}

/** What a request is about, as text for the record and for lists. Its start is the part that tells most. */
export function summaryOf(request: AskRequest): string {
  switch (request.kind) {
    case "edit":
      return request.files.map((file) => `${request.tool} ${file.path} (+${file.added} −${file.removed})`).join("\n");
    case "tool":
      if (request.tool === APPROVAL_TOOL) return request.arguments[0]?.value ?? "";
      return `${request.tool} ${request.arguments.map(({ name, value }) => `${name}: ${value}`).join("\n")}`.trimEnd();
    case "question":
      return request.questions.map(({ text }) => text).join("\n");
    case "plan":
      return request.plan.replace(/^[#\s]+/, "") || "(an empty plan)";
    default:
      return request.command;
  }
}
