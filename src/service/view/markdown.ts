import { type Block, bold, code, codeBlock, line, readable, type Span } from "./blocks.ts";

const FENCED = /^ {0,8}```[\w+-]*\n([\s\S]*?)\n {0,8}```$/m;
const HEADING = /^#{1,6} +(.+)/;
/** Code, or whole words in bold. Within a word, dropping the marks could join a link together. */
const INLINE = /(`[^`]+`|(?<!\S)\*\*(?:[^*`]|`[^*`]+`)+\*\*(?=[.,:;!?]?(?:\s|$)))/;
const CODE = /`([^`]+)`/;

/** An agent's Markdown. Only the marks of headings, bold and code go, so no link or comment can hide a word. */
export function markdownBlocks(text: string): Block[] {
  // Splitting on a pattern with one group puts what the group matched at every odd place.
  return text
    .replaceAll("\r\n", "\n")
    .trim()
    .split(FENCED)
    .flatMap((piece, index) => {
      if (index % 2 === 1) return codeBlock(piece);
      const prose = readable(piece.replace(/^\n|\n$/g, ""));
      return prose ? prose.split("\n").map(markdownLine) : [];
    });
}

function markdownLine(text: string): Block {
  const heading = HEADING.exec(text)?.[1];
  return line(...(heading ? boldSpans(heading) : text.split(INLINE).flatMap(inlineSpans)));
}

function inlineSpans(piece: string, index: number): Span[] {
  if (index % 2 === 0) return [piece];
  return piece.startsWith("`") ? [code(piece.slice(1, -1))] : boldSpans(piece.slice(2, -2));
}

function boldSpans(text: string): Span[] {
  return text.split(CODE).map((piece, index) => (index % 2 === 0 ? bold(piece) : code(piece)));
}
