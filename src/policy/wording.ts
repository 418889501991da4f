import { spell, type Value } from "../shell/value.ts";

const MAX_QUOTED_LENGTH = 80;

/** Part of a command, cut to fit in a one-line reason. */
export function brief(part: string | Value): string {
  const text = spell(typeof part === "string" ? { value: part } : part);
  const start = text.slice(0, MAX_QUOTED_LENGTH).trim().split("\n", 1)[0] ?? "";
  return start.length < text.trim().length ? `${start.replace(/[\uD800-\uDBFF]$/, "")}…` : start;
}

/** Tables keep their lists as text with spaces between, which costs nothing until one is looked at. */
export function isListed(word: string, list = ""): boolean {
  return word !== "" && !word.includes(" ") && ` ${list} `.includes(` ${word} `);
}
