import * as z from "zod/mini";
import { capability, changed, id, origin, risk, SETTLEMENTS, step, subject } from "./events.ts";
import { formLimits } from "./form-limits.ts";

const offered = z.extend(capability, { exact: z.optional(z.boolean()) });

/** One thing in a request that tapgate's own rules want a person for. */
const part = z.object({
  text: z.string(),
  rule: z.string(),
  risk,
  guarded: z.optional(z.boolean()),
  reason: z.string(),
  grantable: z.optional(z.object({ words: z.array(z.string()), pattern: z.string(), grave: z.optional(z.boolean()) })),
  /** Each set of capabilities that would cover it, the one to offer first. */
  coveredBy: z.optional(z.array(z.array(offered))),
});

/** Stands for a prompt of the agent's own, which tapgate has nothing against. */
export const AGENT_PROMPT: AskPart = {
  text: "",
  rule: "agent-prompt",
  risk: "low",
  reason: "The agent asked by itself.",
};

/** The rule of the part which says that the call cannot be undone. No grant covers it. */
export const NOT_SAVED = "not-saved";

/** Stands for a fingerprint that could not be taken. No late approval holds for such a call. */
export const NO_FINGERPRINT = "unknown";

/** tapgate's own MCP tool. Its first argument is the action that the agent asks about. */
export const APPROVAL_TOOL = "request_approval";

const fileChange = z.object({
  path: z.string(),
  /** The hunks of a unified diff. Absent for a secret file, whose content is never sent. */
  diff: z.optional(z.string()),
  added: z.number(),
  removed: z.number(),
  created: z.optional(z.boolean()),
});

const question = z.object({
  text: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.optional(z.string()) })),
  multiSelect: z.boolean(),
  /** What may be written in place of choosing. Only a form's field takes less than any text. */
  writeIn: z._default(z.enum(["text", "number", "integer", "none"]), "text"),
  optional: z.optional(z.boolean()),
  limits: z.optional(formLimits),
});

const common = {
  id,
  /** A keyed digest of the raw call, folder and session. */
  digest: z.string().check(z.minLength(1), z.maxLength(128)),
  ...origin.shape,
  /** What grants take the project to be. */
  repository: z.optional(z.object({ root: z.string(), checkouts: z.array(z.string()), marks: z.array(z.string()) })),
  call: z.optional(z.string()),
  tool: z.string(),
  cwd: z.string(),
  /** The agent's own words. */
  description: z.optional(z.string()),
  /** The riskiest comes first. Empty where only the agent's own permissions ask. */
  parts: z.array(part),
  /** What running it would do. */
  previews: z.array(z.string()),
  /** The id that its checkpoint has once it runs. Absent where it changes nothing that can be saved. */
  checkpoint: z.optional(id),
  /** It stays the same as long as what the call would destroy does. */
  lossFingerprint: z.optional(z.string()),
  /** The same for all that it would send, commit, destroy or run. A late approval holds only while this is unchanged. */
  fingerprint: z.optional(z.string()),
  /** What it would commit or push. */
  changed: z.optional(changed),
  subjects: z.array(subject),
  steps: z.array(step),
  waitMs: z.number().check(z.positive(), z.lte(7 * 24 * 3600 * 1000)),
  /** The agent can show a prompt of its own, should the owner be at the desk. */
  canPrompt: z.boolean(),
  /** It stands for a prompt of the agent's own, which stays as it was if nobody can be asked. */
  relayed: z.optional(z.boolean()),
  /** Why the agent's auto mode refused the call. Nobody waits for it: only a late approval is left to give. */
  refusal: z.optional(z.string()),
  /** The agent's own dialog is on its screen, and can still be answered. */
  dialog: z.optional(z.boolean()),
  /** What the agent's own rule for the session would allow, in a few words, where it offers one. */
  sessionRule: z.optional(z.string()),
};

/** Every kind of request, with `more` fields. All text in one is masked. */
export function requestSchema<More extends z.core.$ZodShape>(more: More) {
  const base = { ...common, ...more };
  return z.discriminatedUnion("kind", [
    z.object({ ...base, kind: z.literal("command"), command: z.string() }),
    z.object({ ...base, kind: z.literal("edit"), files: z.tuple([fileChange], fileChange) }),
    z.object({
      ...base,
      kind: z.literal("tool"),
      /** The MCP server that it belongs to. */
      server: z.optional(z.string()),
      arguments: z.array(z.object({ name: z.string(), value: z.string() })),
    }),
    z.object({
      ...base,
      kind: z.literal("question"),
      /** The MCP server whose form it is. */
      server: z.optional(z.string()),
      questions: z.tuple([question], question),
    }),
    z.object({ ...base, kind: z.literal("plan"), plan: z.string() }),
  ]);
}

/** `POST /v1/requests`. Sending the same id and digest again rejoins the request. */
export const askRequest = requestSchema({}).check(
  z.refine(({ kind, parts, relayed, dialog }) => kind !== "command" || parts.length > 0 || relayed || dialog, {
    path: ["parts"],
    error: "a command needs a reason to ask",
  }),
);

/** Options go by their place in the list, since their labels were masked. An optional question may have neither. */
export const questionAnswer = z.object({ options: z.array(z.number()), text: z.optional(z.string()) });

/** One line of the answer to `POST /v1/requests`. `pending` repeats until any other state ends the stream. */
export const askReply = z.object({
  state: z.enum(["pending", "at-desk", ...SETTLEMENTS]),
  by: z.optional(z.string()),
  /** The owner's reason, or their words on a plan that they sent back. */
  note: z.optional(z.string()),
  /** One for each of an approved request's questions. */
  answers: z.optional(z.array(questionAnswer)),
  /** The owner chose the agent's own rule for the session. */
  forSession: z.optional(z.boolean()),
  /** A stop of its session ended it. */
  stopped: z.optional(z.boolean()),
  /** The approval holds only once `POST /v1/requests/:id/confirm` has answered 200. */
  confirm: z.optional(z.boolean()),
});

export type AskRequest = z.output<typeof askRequest>;
export type AskPart = z.output<typeof part>;
export type AskReply = z.output<typeof askReply>;
export type FileChange = z.output<typeof fileChange>;
export type Question = z.output<typeof question>;
export type QuestionAnswer = z.output<typeof questionAnswer>;
