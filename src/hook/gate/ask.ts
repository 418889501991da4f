import type { HookAnswer, ToolEvent } from "../../agents/agent.ts";
import type { Config } from "../../base/config/config.ts";
import { attempt } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { serviceClient } from "../../wire/client.ts";
import { decisionOn } from "../../wire/decision.ts";
import { type AskRequest, NOT_SAVED } from "../../wire/request.ts";
import { deliverSpool } from "../../wire/spool-delivery.ts";
import { type WaitResult, waitForAnswer } from "../../wire/wait.ts";
import { type Grounds, gatedRequest } from "../requests/build.ts";
import { dialogNotes } from "./dialog-notes.ts";
import { sentence } from "./messages.ts";
import type { Surroundings } from "./surroundings.ts";
import { answerFor } from "./wait-answer.ts";

/** How long an answer is held for a joined machine's records to get through. */
const DELIVERY_GRACE_MS = 1000;

export async function askOwner(
  call: ToolEvent,
  grounds: Grounds,
  config: Config,
  surroundings: Surroundings,
): Promise<HookAnswer> {
  const request = await gatedRequest(call, grounds, config, surroundings);
  const deadline = surroundings.clock.now() + request.waitMs;
  const result = await submit(request, surroundings);
  const notes = dialogNotes(surroundings.home, call.session);
  const isAskedHere = result.state === "unreachable" && config.whenUnreachable === "ask" && call.canPrompt;
  const mayRun = isAskedHere || ["approved", "allowed", "at-desk"].includes(result.state);
  // The card said that it could be undone, so the owner has yet to hear that it cannot.
  if (mayRun && grounds.saving?.save(request) === false) return askOwner(call, grounds, config, surroundings);

  const unsaved = request.parts.filter(({ rule }, at) => at > 0 && rule === NOT_SAVED).map(({ reason }) => reason);
  const losses = request.lossFingerprint ? request.previews.map(sentence) : [];
  const why = [request.parts[0]?.reason, ...unsaved, ...losses].join(" ");
  if (result.state === "at-desk") {
    notes.write(request.id, call, { state: "at-desk", request, deadline });
    return { decision: "ask", reason: `tapgate: ${why}` };
  }
  if (isAskedHere) {
    notes.write(request.id, call, { state: "unreachable" });
    return { decision: "ask", reason: `tapgate could not reach your phone, so it asks here: ${why}` };
  }
  if (result.state === "approved" && surroundings.agent.readPrompt) {
    // Without the note the owner is only asked again.
    attempt(() => notes.write(request.id, call, { state: "approved" }));
  }
  return answerFor(result, request.kind);
}

/** Sends a request, waits for its end, and records what the service cannot know. */
export async function submit(
  request: AskRequest,
  { home, clock, recorder, watchAgent }: Surroundings,
): Promise<WaitResult> {
  const client = serviceClient(home);
  const started = clock.elapsed();
  const stopDelivery = new AbortController();
  const delivery = client.isRemote ? deliverSpool(home, client, stopDelivery.signal) : undefined;
  const result = await waitForAnswer(client, request, await watchAgent(), clock);

  const grace = setTimeout(() => stopDelivery.abort(), DELIVERY_GRACE_MS);
  const delivered = await delivery;
  if (delivered?.state === "failed") recorder.warning = delivered.warning;
  clearTimeout(grace);

  const at = clock.now();
  const { state, note, fromService } = result;
  // Nothing was decided: the agent asks by itself.
  if (request.relayed && state === "unreachable" && !fromService) return result;
  if (!fromService && state !== "at-desk") {
    const waitedMs = Math.round(clock.elapsed() - started);
    await recorder.record(decisionOn(request, { outcome: state, at, waitedMs, note }));
  }
  await recorder.record({
    id: newId(),
    at,
    type: "step",
    request: request.id,
    step: { at, kind: "output", name: "answer to the agent", durationMs: 0, ok: fromService, detail: state },
  });
  return result;
}
