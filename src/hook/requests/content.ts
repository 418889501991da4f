// What the owner is shown of a tool call.

import type { CallEvent, Prompt, PromptEvent, Tool } from "../../agents/agent.ts";
import type { Home } from "../../base/config/home.ts";
import { attempt } from "../../base/errors.ts";
import { isSecretFile } from "../../policy/classify-file.ts";
import type { Mask } from "../../policy/secrets/mask.ts";
import type { Verdict } from "../../policy/verdict.ts";
import type { FileChange, Question } from "../../wire/request.ts";
import { changeByEdit } from "./edits.ts";
import { changesByPatch } from "./patches.ts";

const NAMES_FILE = /(path|file|filename|destination|target)s?$/i;
const HOLDS_CONTENT = /(contents?|text|data|body|edits|new_source|str|string)$|^(input|command|patch)$/i;

/** The part of a request that goes with its kind. All text in it is masked. */
type Content =
  | { kind: "command"; command: string }
  | { kind: "edit"; files: [FileChange, ...FileChange[]] }
  | { kind: "tool"; server?: string; arguments: { name: string; value: string }[] }
  | { kind: "question"; server?: string; questions: [Question, ...Question[]] }
  | { kind: "plan"; plan: string };

/** An edit that cannot be shown as a diff is shown by its arguments, so that nothing is approved unseen. */
export function contentOf({ tool, cwd }: CallEvent, home: Home, mask: Mask, verdict?: Verdict): Content {
  if ("command" in tool) return { kind: "command", command: mask.forCard(tool.command, verdict)(tool.command) };
  const isSecret = (path: string) => isSecretFile(home, path, cwd);

  const [first, ...others] = (attempt(() => changesOf(tool, cwd, mask)) ?? []).map((change) => ({
    ...change,
    path: mask.text(change.path),
    diff: isSecret(change.path) ? undefined : change.diff,
  }));
  if (first) return { kind: "edit", files: [first, ...others] };

  const fields = shownFields(tool.input, isSecret, mask, "paths" in tool ? tool.paths : undefined);
  const shown = fields.map(([name, value]) => argument(name, value, mask));
  return { kind: "tool", server: /^mcp__(.+?)__/.exec(tool.name)?.[1], arguments: shown };
}

export function promptContent(event: PromptEvent, prompt: Prompt, home: Home, mask: Mask): Content {
  const server = event.type === "form" ? { server: mask.text(event.server) } : {};
  switch (prompt.kind) {
    case "permission":
      return { ...contentOf(event, home, mask), ...server };
    case "plan":
      return { kind: "plan", plan: maskedProse(prompt.plan, mask) };
    case "question": {
      const [first, ...others] = prompt.questions;
      return {
        kind: "question",
        questions: [maskedQuestion(first, mask), ...others.map((each) => maskedQuestion(each, mask))],
        ...server,
      };
    }
  }
}

function maskedQuestion(question: Question, mask: Mask): Question {
  const options = question.options.map(({ label, description }) => ({
    label: mask.text(label),
    description: description && mask.text(description),
  }));
  return { ...question, text: maskedProse(question.text, mask), options };
}

function maskedProse(text: string, mask: Mask): string {
  return mask.text(text.replaceAll("\r\n", "\n"));
}

function changesOf(tool: Tool, cwd: string, mask: Mask): FileChange[] | undefined {
  if (tool.kind !== "write") return undefined;
  if (tool.patch !== undefined) return changesByPatch(tool.patch, cwd, mask);
  const change = changeByEdit(tool.paths[0] ?? "", tool.input, cwd, mask);
  return change && [change];
}

/** Of an MCP tool, only the names of its arguments tell. */
function filesNamedBy(input: object): string[] {
  const named = Object.entries(input).flatMap(([name, value]) => (NAMES_FILE.test(name) ? value : []));
  return named.filter((value) => typeof value === "string");
}

/** Nested text is masked before it becomes JSON, whose escapes would hide a secret at the start of a line. */
function shownFields(input: object, isSecret: (path: string) => boolean, mask: Mask, files = filesNamedBy(input)) {
  const secretFiles = files.filter(isSecret);
  function shown(name: string, value: unknown): unknown {
    if (typeof value === "string") return mask.argument(name, value);
    if (Array.isArray(value)) return value.map((each) => shown(name, each));
    return value && typeof value === "object" ? Object.fromEntries(shownFields(value, isSecret, mask)) : value;
  }
  // In `{name: "DB_PASSWORD", value: …}` one field names the other.
  const label = String(Object(input).name ?? Object(input).key ?? "value");
  return Object.entries(input).map(([name, value]): [string, unknown] => {
    if (name === "value") return [name, shown(label, value)];
    const isWithheld = secretFiles.length > 0 && HOLDS_CONTENT.test(name);
    return [name, isWithheld ? mask.text(`[withheld to keep ${secretFiles.join(", ")} secret]`) : shown(name, value)];
  });
}

function argument(name: string, value: unknown, mask: Mask) {
  const text = typeof value === "string" ? value : mask.argument(name, JSON.stringify(value, null, 1));
  return { name: mask.text(name), value: text };
}
