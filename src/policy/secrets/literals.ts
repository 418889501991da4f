// How far a value reaches in settings, source code or prose.
import type { Span } from "../shell/steps.ts";

const STRING =
  /(?:[rbfuLN@]|r#)?(?:"""([^"]{0,9999})"""|'''([^']{0,9999})'''|\\"([^"\n]*?)\\"|"((?:[^"\\\n]|\\.){0,9999})"|'((?:[^'\\\n]|\\.|''){0,9999})'|`([^`\n]{0,9999})`)/dy;
/** A word ends where a query or a connection string goes on to its next field, and before anything that would run. */
const WORD = /(?:(?!\$\(|[&;][\w ]{1,40}=|[;,]?(?:\s|$)|\\?["'`][\s,;)\]}]|\\?["'`]$|\\n|<\/|`).){0,9999}/y;
const REST_OF_LINE = /(?:(?!\$\(|\s[#;]\s|[ \t]*\r?$|`).){0,9999}/my;
const INDENTED_LINE = /\r?\n([ \t]*)(- )?(.*)/y;

/** Where a sticky pattern's match at `start` ends. */
export function endOf(sticky: RegExp, text: string, start: number): number | undefined {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

/** The inside of the quoted string that opens here, and where the text goes on. */
export function stringAt(text: string, at: number): (Span & { next: number }) | undefined {
  STRING.lastIndex = at;
  const [start, end] = STRING.exec(text)?.indices?.findLast(Boolean) ?? [];
  return start === undefined || end === undefined ? undefined : { start, end, next: STRING.lastIndex };
}

export function wordAt(text: string, start: number): Span {
  return { start, end: endOf(WORD, text, start) ?? start };
}

/** The rest of a string that opened earlier. */
export function untilQuote(text: string, start: number, quote: string): Span {
  const length = text.slice(start, start + 999).indexOf(quote);
  return length < 0 ? wordAt(text, start) : { start, end: start + length };
}

export function restOfLine(text: string, start: number): Span {
  return { start, end: endOf(REST_OF_LINE, text, start) ?? start };
}

/** The strings in the list, tuple or object that opens here, without its keys. It stops at anything else, such as code. */
export function stringsInGroup(text: string, opening: number): Span[] {
  const strings: Span[] = [];
  for (let at = opening + 1; ; ) {
    const string = stringAt(text, endOf(/[\s,:]*(?:\w+ ?[:=] ?)?/y, text, at) ?? at);
    if (!string) return strings;
    if (text[string.next] !== ":") strings.push(string);
    at = string.next;
  }
}

/** The lines of YAML's block of text, or the items of its list, that follow a line's end. */
export function linesBeneath(text: string, lineEnd: number, indent: number, kind: "block" | "list"): Span[] {
  const lines: Span[] = [];
  INDENTED_LINE.lastIndex = lineEnd;
  for (let line = INDENTED_LINE.exec(text); line; line = INDENTED_LINE.exec(text)) {
    const [, blanks = "", dash = "", rest = ""] = line;
    const belongs = kind === "list" ? dash && !/^[\w-]+:(?: |$)/.test(rest) : blanks.length > indent || !rest;
    if (!belongs) break;
    lines.push({ start: INDENTED_LINE.lastIndex - rest.length, end: INDENTED_LINE.lastIndex });
  }
  return lines;
}
