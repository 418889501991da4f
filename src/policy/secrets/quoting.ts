import type { Span } from "../shell/steps.ts";

// An escape, a quoted string with no substitution in it, or something after which quotes cannot be told from text.
const QUOTING =
  /\\[\s\S]|('[^']*'|"(?:[^"\\$`]|\\[\s\S]|\$(?![({[])|\$\{\w+\})*")|(["'`]|\$['[]|\$\{(?!\w+\})|\(\(|<<|(?<![\w/.=-])#)/g;
const LONGEST_READ = 100_000;

/**
 * Finds the inside of the quoted string around an offset. It answers only up to the first heredoc, comment or other
 * construct that takes a parser to read, so what it calls quoted certainly is.
 */
export function certainQuotes(text: string): (offset: number) => Span | undefined {
  const strings: Span[] = [];
  for (const { 1: quoted, 2: unclear, index } of text.slice(0, LONGEST_READ).matchAll(QUOTING)) {
    if (unclear) break;
    if (quoted) strings.push({ start: index + 1, end: index + quoted.length - 1 });
  }
  const ownerOf = new Uint32Array(strings.at(-1)?.end ?? 0);
  for (const [index, { start, end }] of strings.entries()) ownerOf.fill(index + 1, start, end);
  return (offset) => strings[(ownerOf[offset] ?? 0) - 1];
}
