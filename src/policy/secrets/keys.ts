// The mask may hide too much at little cost. A question costs more, so these count only what looks real.
import { findSecrets } from "./find-secrets.ts";
import { isPlaceholder, looksGenerated } from "./looks.ts";

/** The real-looking keys in a text, each with its line, from 1. Placeholders and test passwords are none. */
export function findKeys(text: string): { value: string; line: number }[] {
  const keys = [];
  let [line, reached] = [1, 0];
  for (const { start, end } of findSecrets(text).sort((a, b) => a.start - b.start)) {
    const [value = ""] = text.slice(start, end).split(/\s/, 1);
    if (start < reached || !looksReal(value)) continue;
    line += text.slice(reached, start).split("\n").length - 1;
    reached = start + value.length;
    keys.push({ value, line });
  }
  return keys;
}

function looksReal(value: string): boolean {
  return value.length >= 16 && looksGenerated(value) && !isPlaceholder(value);
}

/** Settings hold a credential itself, however weak, and not just the name of a variable that has it. */
export function holdsCredential(settings: string): boolean {
  return findSecrets(settings).some(({ start, end }) => end - start > 5 && !isPlaceholder(settings.slice(start, end)));
}
