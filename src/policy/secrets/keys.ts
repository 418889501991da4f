// The mask may hide too much at little cost. A question costs more, so these count only what looks real.
import { findSecrets } from "./find-secrets.ts";
import { isPlaceholder, looksGenerated } from "./looks.ts";

/** The lines, from 1, on which a real-looking key starts. Placeholders and test passwords are none. */
export function linesWithKeys(text: string): number[] {
  const keys = findSecrets(text).filter(({ start, end }) => {
    const [value = ""] = text.slice(start, end).split(/\s/, 1);
    return value.length >= 16 && looksGenerated(value) && !isPlaceholder(value);
  });
  const lines = new Set<number>();
  let [line, reached] = [1, 0];
  for (const { start } of keys.sort((a, b) => a.start - b.start)) {
    line += text.slice(reached, start).split("\n").length - 1;
    reached = start;
    lines.add(line);
  }
  return [...lines];
}

/** Settings hold a credential itself, however weak, and not just the name of a variable that has it. */
export function holdsCredential(settings: string): boolean {
  return findSecrets(settings).some(({ start, end }) => end - start > 5 && !isPlaceholder(settings.slice(start, end)));
}
