// When the agent's own permissions decide a call in tapgate's place.

import { existsSync } from "node:fs";
import * as z from "zod/mini";
import type { CallEvent, ToolEvent } from "../../agents/agent.ts";
import { callKey } from "../../agents/tool-text.ts";
import type { Config } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { newId } from "../../base/ids.ts";
import { argumentsOf, skipShells } from "../../base/processes.ts";
import { isOnlyUnsure, type Verdict } from "../../policy/verdict.ts";
import { callNotes } from "../../wire/call-notes.ts";
import { serviceClient } from "../../wire/client.ts";
import { callDigest } from "../requests/digest.ts";
import { dialogNotes } from "./dialog-notes.ts";
import type { Surroundings } from "./surroundings.ts";

const STATUS_MS = 1000;

/** Any doubt makes it false, and the verdict then stands. */
export async function isForAgent(call: ToolEvent, verdict: Verdict, config: Config, surroundings: Surroundings) {
  const { agent, env } = surroundings;
  // An allow would skip auto mode's check, which is a second look at code that tapgate could not prove.
  if (verdict.decision === "allow") {
    return isInAutoMode(call, surroundings) && verdict.findings.some(({ rule }) => rule === "unproven-code");
  }
  if (config.whenUnsure !== "agent" || !isOnlyUnsure(verdict) || !agent.weighsCommand) return false;
  // A joined machine learns of a pause from the service, which is a wait.
  if (existsSync(surroundings.home.remote)) surroundings.handOver?.();
  try {
    const found = await skipShells(process.ppid);
    if (!found) return false;
    const isWeighed = await agent.weighsCommand(call, { pid: found.pid, args: await argumentsOf(found.pid) }, env);
    return isWeighed && !(await isPaused(surroundings.home));
  } catch {
    return false;
  }
}

/** Should the agent prompt for the call, its card is then the gate's own. */
export function noteUnsure(call: ToolEvent, home: Home): void {
  dialogNotes(home, call.session).write(newId(), call, { state: "unsure", call: callKey(call) });
}

/** The calls that the agent's auto mode refused, by their digests. A retry of one is the owner's to decide. */
export function refusalNotes(home: Home, session: string) {
  return callNotes(home, session, "refusals", z.object({ digest: z.string(), reason: z.string() }));
}

export function asksAfterRefusal(call: ToolEvent, surroundings: Surroundings) {
  const { home } = surroundings;
  if (!isInAutoMode(call, surroundings)) return [];
  const digest = callDigest(home, call);
  const earlier = refusalNotes(home, call.session)
    .all()
    .filter((note) => note.digest === digest);
  return earlier.map(({ reason }) => ({
    hook: "auto-mode",
    message: `The agent's auto mode refused this before: ${reason}`,
  }));
}

function isInAutoMode({ mode }: CallEvent, { agent }: Surroundings): boolean {
  return mode !== undefined && mode === agent.autoMode;
}

async function isPaused(home: Home): Promise<boolean> {
  if (!existsSync(home.remote)) return existsSync(home.paused);
  return (await serviceClient(home).status(AbortSignal.timeout(STATUS_MS))).paused;
}
