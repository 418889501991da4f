import * as z from "zod/mini";
import type { AgentEvent, HookAnswer } from "../agents/agent.ts";
import { callNotes } from "../wire/call-notes.ts";
import type { Surroundings } from "./gate/surroundings.ts";

/** Adds what the owner has undone to an answer, once. It waits for an event whose answer the model is shown. */
export function withUndoNews(answer: HookAnswer, event: AgentEvent, { home, agent }: Surroundings): HookAnswer {
  const adding = (...news: string[]) => ({ ...answer, context: [answer.context, ...news].filter(Boolean).join("\n") });
  const isShown = agent.reply?.(adding("news"), event.type).stdout !== agent.reply?.(answer, event.type).stdout;
  return isShown && !event.subagent ? adding(...callNotes(home, event.session, "undos", z.string()).takeAll()) : answer;
}
