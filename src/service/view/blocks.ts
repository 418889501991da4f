// What the owner is shown, in terms that every channel can draw. Text in it is ready to show: nothing is markup.
import { visible } from "../../base/visible.ts";

const PICTURE = String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?`;
const TAB_OR_EMOJI = new RegExp(String.raw`(\t|[\d#*]\uFE0F\u20E3|${PICTURE}(?:\u200D${PICTURE}){0,3})`, "u");

/** Only a `link` may be tappable, so it never holds an agent's text. A `time` may be shown in the reader's own zone. */
export type Span =
  string | { style: "bold" | "code" | "link"; text: string } | { style: "time"; text: string; at: number };

export type Block =
  | { type: "line"; spans: Span[] }
  | { type: "code"; text: string; language?: "diff" }
  /** Detail that a channel may fold away. */
  | { type: "fold"; lines: Span[][] };

/** `action` names what pressing it does, and `subject` what it does it to. */
export interface Button {
  label: string;
  action: string;
  subject: string;
  tone?: "success" | "danger";
}

export interface View {
  blocks: Block[];
  buttons?: Button[][];
}

export const bold = (text: string): Span => ({ style: "bold", text });
export const code = (text: string): Span => ({ style: "code", text });
export const link = (text: string): Span => ({ style: "link", text });
export const inBold = (span: Span) => (typeof span === "string" ? bold(span) : span);

export function time(at: number): Span {
  const text = new Date(at).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
  return { style: "time", text, at };
}

export const line = (...spans: Span[]): Block => ({ type: "line", spans });

export function codeBlock(text: string, language?: "diff"): Block {
  return { type: "code", text: readable(text), language };
}

/** Hidden characters are spelled out, but indentation stays, and so do the marks that join an emoji. */
export function readable(text: string): string {
  // Splitting on a pattern with one group puts what the group matched at every odd place.
  return text
    .split(TAB_OR_EMOJI)
    .map((piece, index) => (index % 2 === 1 ? piece : visible(piece)))
    .join("");
}

export function textView(text: string, buttons?: Button[][]): View {
  return { blocks: [line(text)], buttons };
}

export function inRows<Item>(items: Item[], width = 3): Item[][] {
  return Array.from({ length: Math.ceil(items.length / width) }, (_, row) => items.slice(row * width).slice(0, width));
}

export const textOfSpan = (span: Span) => (typeof span === "string" ? span : span.text);

export function plainText(blocks: Block[]): string {
  const lines = blocks.flatMap((block) => {
    if (block.type === "code") return block.text;
    return (block.type === "fold" ? block.lines : [block.spans]).map((spans) => spans.map(textOfSpan).join(""));
  });
  return lines.join("\n");
}
