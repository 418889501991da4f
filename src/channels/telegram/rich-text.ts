import type { InlineKeyboardButton, MessageEntity } from "grammy/types";

export type Piece = string | { style: "pre" | "code" | "bold"; text: string };

export interface Content {
  text: string;
  entities?: MessageEntity[];
  buttons?: InlineKeyboardButton[][];
}

export const pre = (text: string): Piece => ({ style: "pre", text });
export const code = (text: string): Piece => ({ style: "code", text });
export const bold = (text: string): Piece => ({ style: "bold", text });

/** Styles travel beside the text rather than as markup in it, so nothing needs escaping and nothing can break out. */
export function richText(lines: Piece[][]): Content {
  let text = "";
  const entities: MessageEntity[] = [];
  for (const piece of lines.flatMap((line, index) => (index === 0 ? line : ["\n", ...line]))) {
    if (typeof piece !== "string" && piece.text) {
      entities.push({ type: piece.style, offset: text.length, length: piece.text.length });
    }
    text += typeof piece === "string" ? piece : piece.text;
  }
  return { text, entities };
}

/** `action` names what a tap does, and `subject` what it does it to. */
export function button(text: string, action: string, subject: string, style?: "success" | "danger") {
  return { text, callback_data: `${action}:${subject}`, style } satisfies InlineKeyboardButton;
}

export function inRows<Item>(items: Item[], width = 3): Item[][] {
  return Array.from({ length: Math.ceil(items.length / width) }, (_, row) => items.slice(row * width).slice(0, width));
}
