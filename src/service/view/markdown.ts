// An agent's Markdown as blocks. Only marks go: links, images, comments and definitions keep every word.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type Block, code, codeBlock, inBold, line, plainText, type Span, textOfSpan } from "./blocks.ts";

/** What a phone shows of monospaced text without wrapping. */
const GRID_WIDTH = 32;
const BULLETS = ["•", "◦", "‣"];
const WORD = /[\dA-Za-z\P{ASCII}]+/gu;

export function asWritten(text: string): Block[] {
  return text.split("\n").map((each) => line(each));
}

/** The lexer can be slow, or overflow the stack, so the service calls `agentText`. */
export function markdownBlocks(text: string): Block[] {
  return keepingWords(text, blocksOf(Lexer.lex(text), 0));
}

/** The lexer drops some words, such as a row's surplus cells. Such a piece is shown as it was written. */
function keepingWords(source: string, blocks: Block[]): Block[] {
  const texts = blocks.flatMap((block) => (block.type === "line" ? block.spans.map(textOfSpan) : plainText([block])));
  const shown = new Map<string, number>();
  for (const word of texts.join(" ").match(WORD) ?? []) shown.set(word, (shown.get(word) ?? 0) + 1);
  for (const word of source.match(WORD) ?? []) {
    const left = shown.get(word);
    if (!left) return asWritten(source.trimEnd());
    shown.set(word, left - 1);
  }
  return blocks;
}

/** `depth` counts the lists around them. */
function blocksOf(tokens: Token[], depth: number): Block[] {
  return (tokens as MarkedToken[]).flatMap((token) => keepingWords(token.raw, blockOf(token, depth)));
}

function blockOf(token: MarkedToken, depth: number): Block[] {
  switch (token.type) {
    case "space":
      return depth === 0 ? [line()] : [];
    case "heading":
      return linesOf(spansOf(token.tokens).map(inBold));
    case "paragraph":
    case "text":
      return linesOf(spansOf(token.tokens ?? [token]));
    case "code":
      return [...(token.lang ? [line(token.lang)] : []), codeBlock(token.text)];
    case "blockquote":
      return blocksOf(token.tokens, depth).map((block) => after("│ ", block));
    case "list":
      return token.items.flatMap((item) => listItem(item, token.ordered, depth));
    case "table":
      return table(token);
    default:
      return asWritten(token.raw.trimEnd());
  }
}

function listItem({ raw, tokens }: Tokens.ListItem, ordered: boolean, depth: number): Block[] {
  const bullet = ordered ? /\d+[.)]/.exec(raw)?.[0] : BULLETS[depth % BULLETS.length];
  const checkbox = tokens.find(({ type }) => type === "checkbox");
  const mark = `${bullet} ${checkbox?.raw ?? ""}`;
  const content = tokens.filter((token) => token !== checkbox);
  const [first = line(), ...rest] = blocksOf(content, depth + 1);
  const opening = first.type === "line" ? [after(mark, first)] : [line(mark), first];
  return [...opening, ...rest.map((block) => after("   ", block))];
}

/** A narrow table is a grid. A wide one would wrap into a jumble, so each row becomes a short list. */
function table({ header, rows }: Tokens.Table): Block[] {
  const textOf = ({ tokens }: Tokens.TableCell) => spansOf(tokens).map(textOfSpan).join("");
  const names = header.map(textOf);
  const grid = [names, ...rows.map((row) => row.map(textOf))];
  const widths = names.map((_, column) => Math.max(...grid.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width) => "─".repeat(width));
  if (rule.join("  ").length <= GRID_WIDTH) {
    const aligned = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
    return [codeBlock([names, rule, ...grid.slice(1)].map((row) => aligned(row).trimEnd()).join("\n"))];
  }
  const cellLine = ({ tokens }: Tokens.TableCell, column: number) => {
    const label = names[column] ? `${names[column]}: ` : "";
    return column === 0 ? line(`• ${label}`, ...spansOf(tokens).map(inBold)) : line(`   ${label}`, ...spansOf(tokens));
  };
  return rows.flatMap((row) => [line(), ...row.map(cellLine)]).slice(1);
}

/** Plain text stays in one piece, so that a channel sees the whole of a word that it might make a link of. */
function spansOf(tokens: Token[]): Span[] {
  const spans: Span[] = [];
  const rawAt = (index: number) => tokens[index]?.raw ?? " ";
  for (const [index, token] of (tokens as MarkedToken[]).entries()) {
    for (const span of inline(token, rawAt(index - 1), rawAt(index + 1) + rawAt(index + 2))) {
      const last = spans.at(-1);
      if (typeof span === "string" && typeof last === "string") spans[spans.length - 1] = last + span;
      else spans.push(span);
    }
  }
  return spans;
}

function inline(token: MarkedToken, before: string, following: string): Span[] {
  if (token.type === "codespan") return [code(token.text)];
  if (token.type === "link" && token.raw.startsWith(`[${token.text}](`)) {
    return [`${token.text} ${token.raw.slice(token.text.length + 2)}`];
  }
  // Within a word, dropping the marks could join a link together. Underscores are mostly a name's, as in `__init__`.
  const isWholeWords = /[\s("]/.test(before.slice(-1)) && /^[.,:;!?)"]*\s/.test(following);
  const isBold = token.type === "strong" && token.raw.startsWith("**") && isWholeWords;
  return isBold ? spansOf(token.tokens).map(inBold) : [token.raw];
}

function linesOf(spans: Span[]): Block[] {
  const lines: Span[][] = [[]];
  for (const span of spans) {
    for (const [index, text] of textOfSpan(span).split("\n").entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push(typeof span === "string" ? text : { ...span, text });
    }
  }
  return lines.map((each) => line(...each));
}

const after = (mark: string, block: Block) => (block.type === "line" ? line(mark, ...block.spans) : block);
