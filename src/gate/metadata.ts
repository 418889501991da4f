import * as z from "zod/mini";
import { callNotes } from "./call-notes.ts";
import type { Visit } from "./visit.ts";

/** What handlers noted before a call, kept for the same call's Post events. */
export function metadataNotes({ home, call }: Visit) {
  return callNotes(home, call.session, "metadata", z.record(z.string(), z.unknown()));
}
