import * as z from "zod/mini";
import type { AgentEvent, ToolEvent } from "../../agents/agent.ts";
import { callKey } from "../../agents/tool-text.ts";
import type { Home } from "../../base/config/home.ts";
import { messageOf } from "../../base/errors.ts";
import { callNotes } from "../../wire/call-notes.ts";
import type { HookContext } from "./events.ts";

type Metadata = HookContext["metadata"];

function notesOf(home: Home, session: string) {
  const metadata = z.record(z.string(), z.unknown());
  return {
    calls: callNotes(home, session, "metadata", metadata),
    /** Calls whose subagent has not started yet. */
    spawns: callNotes(home, session, "spawns", z.object({ key: z.string(), metadata })),
  };
}

/** Keeps what handlers noted before a call for its Post events. No verdict depends on it, so a failure is a warning. */
export function keepMetadata(home: Home, call: ToolEvent, metadata: Metadata): string | undefined {
  const { calls, spawns } = notesOf(home, call.session);
  const key = callKey(call);
  try {
    if (Object.keys(metadata).length > 0) calls.write(key, metadata);
    if (call.tool.kind === "spawn") spawns.write(key, { key, metadata });
    return undefined;
  } catch (error) {
    return `tapgate could not keep the plugins' metadata: ${messageOf(error)}.`;
  }
}

export function takeMetadata(home: Home, event: AgentEvent): Metadata {
  const { calls, spawns } = notesOf(home, event.session);
  if (event.type === "after-tool") {
    spawns.take(callKey(event));
    return calls.take(callKey(event)) ?? {};
  }
  // No agent says which call a subagent comes from, so it is known only while there is just one.
  const [only, another] = event.type === "subagent-start" ? spawns.all() : [];
  return (only && !another && spawns.take(only.key)?.metadata) || {};
}
