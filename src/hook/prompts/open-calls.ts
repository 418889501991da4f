import * as z from "zod/mini";
import { transcriptTail } from "../../agents/session-facts.ts";
import { listAt } from "../../agents/settings-files.ts";
import { attempt } from "../../base/errors.ts";

const call = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string() });
const result = z.object({ type: z.literal("tool_result"), tool_use_id: z.string() });

/** The tools whose calls have no result yet. Only a transcript of Anthropic's messages tells, as Claude Code and Droid keep. */
export function openCalls(transcript: string | undefined): string[] {
  const entries = attempt(() => transcriptTail(transcript)) ?? [];
  const blocks = entries.flatMap((entry) => listAt(entry, ["message", "content"]));
  const ended = new Set(blocks.map((block) => result.safeParse(block).data?.tool_use_id));
  const calls = blocks.flatMap((block) => call.safeParse(block).data ?? []);
  return calls.filter(({ id }) => !ended.has(id)).map(({ name }) => name);
}
