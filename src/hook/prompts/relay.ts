import { type HookAnswer, NO_OPINION, type Prompt, type PromptEvent, type ToolEvent } from "../../agents/agent.ts";
import { loadConfig } from "../../base/config/config.ts";
import { newId } from "../../base/ids.ts";
import { dropCheckpoint } from "../../undo/save.ts";
import type { AskRequest } from "../../wire/request.ts";
import type { WaitResult } from "../../wire/wait.ts";
import { submit } from "../gate/ask.ts";
import { dialogNotes } from "../gate/dialog-notes.ts";
import { judge, savingFor } from "../gate/judge.ts";
import type { Surroundings } from "../gate/surroundings.ts";
import { answerFor } from "../gate/wait-answer.ts";
import { gatedRequest, relayedRequest } from "../requests/build.ts";
import { describeUse, keepSaving, watchDialog } from "./dialogs.ts";
import { readForm } from "./forms.ts";

const PERMISSION: Prompt = { kind: "permission", approve: () => ({}) };

/** Lets the owner answer a prompt of the agent's own. Whatever goes wrong leaves that prompt as it was. */
export async function relayPrompt(event: PromptEvent, surroundings: Surroundings): Promise<HookAnswer> {
  const { home, agent, clock, timeLeft } = surroundings;
  const notes = dialogNotes(home, event.session);

  // The gate may have dealt with this very call a moment ago.
  const fromGate = notes
    .about(event)
    .findLast(({ id, state }) => ["approved", "at-desk", "unreachable", "unsure"].includes(state) && notes.take(id));
  if (fromGate?.state === "approved") return { decision: "allow" };
  if (fromGate?.state === "unreachable") return leave(event, PERMISSION, surroundings);

  const config = loadConfig(home);
  const verdict = event.type === "prompt" ? await judge(event, config, home, timeLeft) : undefined;
  const saving = await savingFor(event, verdict, surroundings);
  if (fromGate?.state === "at-desk") {
    const waitMs = Math.max(1, Math.round(Math.min(fromGate.deadline - clock.now(), timeLeft())));
    return ask(PERMISSION, { ...fromGate.request, waitMs, canPrompt: false });
  }
  if (fromGate?.state === "unsure" && verdict?.decision === "ask") {
    const call: ToolEvent = { ...event, type: "before-tool", callId: fromGate.call, canPrompt: false };
    const request = await gatedRequest(call, { verdict, asks: [], saving, steps: [] }, config, surroundings);
    return ask(PERMISSION, { ...request, relayed: true, dialog: event.onScreen });
  }

  const prompt = event.type === "form" ? readForm(event.message, event.schema) : await agent.readPrompt?.(event);
  if (!prompt || !config.relay.includes("prompts")) return leave(event, prompt, surroundings);
  return ask(prompt);

  async function ask(
    prompt: Prompt,
    request = relayedRequest(event, prompt, config, surroundings, saving),
  ): Promise<HookAnswer> {
    notes.write(request.id, event, { state: "waiting" });
    const waiting = new AbortController();
    if (event.onScreen && saving?.id) keepSaving(saving, event, surroundings, waiting.signal).catch(() => {});
    const watchAgent = event.onScreen ? () => watchDialog(surroundings) : surroundings.watchAgent;
    const result = await submit(request, { ...surroundings, watchAgent }).finally(() => waiting.abort());
    notes.take(request.id);
    if (result.state === "cancelled") return NO_OPINION;

    const answer = answerTo(prompt, request, result);
    // The card said that it could be undone, so the owner has yet to hear that it cannot.
    if (answer.decision === "allow" && saving?.save(request) === false) return ask(prompt);
    if (answer.decision === "allow") notes.write(request.id, event, { state: "running", call: request.call });
    if (answer.decision === "deny" && saving && !event.onScreen) dropCheckpoint(home, event.session, saving.origin.id);
    return answer.decision === "none" ? leave(event, prompt, surroundings) : answer;
  }
}

function answerTo(prompt: Prompt, { kind }: AskRequest, result: WaitResult): HookAnswer {
  switch (result.state) {
    case "approved":
    case "allowed":
      return { decision: "allow", ...prompt.approve(result) };
    case "denied":
    case "blocked":
      return answerFor(result, kind);
    case "expired":
      // Silence is a no to a permission, but no answer to a question or a plan.
      return prompt.kind === "permission" ? answerFor(result, kind) : NO_OPINION;
    default:
      return NO_OPINION;
  }
}

/** The agent's own notice of its wait names no subject, so one is noted for it. */
function leave(event: PromptEvent, prompt: Prompt | undefined, surroundings: Surroundings): HookAnswer {
  const what = subjectOf(event, prompt, surroundings);
  dialogNotes(surroundings.home, event.session).write(newId(), event, { state: "left", what });
  return NO_OPINION;
}

function subjectOf(event: PromptEvent, prompt: Prompt | undefined, surroundings: Surroundings): string {
  if (event.type === "form") return `a form or link from the MCP server ${event.server}`;
  if (prompt && prompt.kind !== "permission") return `a ${prompt.kind}`;
  return describeUse(event.tool.name, "command" in event.tool && event.tool.command, surroundings);
}
