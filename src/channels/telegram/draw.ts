import { FormattedString } from "@grammyjs/parse-mode";
import type { InlineKeyboardButton, MessageEntity } from "grammy/types";
import { type Block, type Button, plainText, type Span, textOfSpan, type View } from "../../service/view/blocks.ts";

export const MESSAGE_LIMIT = 4096;
const ENTITY_LIMIT = 100;

/** Telegram makes a link or a command of a host, a file name such as `deploy.sh`, an address, `/stop` and `@name`. */
const TAPPABLE = /\S\.\p{L}|\d(?:\.\d+){3}|:\/|(?<![\p{L}\p{N}])[/@#$][\p{L}\p{N}_]/u;

/** A message as Telegram takes it. Styles travel beside the text, so nothing needs escaping and nothing can break out. */
export interface Content {
  text: string;
  entities: MessageEntity[];
  buttons?: InlineKeyboardButton[][];
}

/** A view that has too many styles or too much text comes out as one block of code, cut to fit. */
export function draw({ blocks, buttons }: View): Content {
  const { text, entities } = fitsOneMessage(blocks) ? drawBlocks(blocks) : FormattedString.pre(cut(plainText(blocks)));
  return { text, entities, buttons: buttons?.length ? buttons.map((row) => row.map(drawButton)) : undefined };
}

export function fitsOneMessage(blocks: Block[], spareRoom = 0): boolean {
  if (shown(plainText(blocks)).length + spareRoom > MESSAGE_LIMIT) return false;
  return drawBlocks(blocks).entities.length <= ENTITY_LIMIT;
}

/** Splits blocks into messages. Undefined where one block alone is too long for a message. */
export function pagesOf(blocks: Block[]): Block[][] | undefined {
  const pages: { blocks: Block[]; length: number; entities: number }[] = [];
  for (const block of blocks) {
    const { text, entities } = drawBlock(block);
    if (text.length > MESSAGE_LIMIT || entities.length > ENTITY_LIMIT) return undefined;
    const page = pages.at(-1);
    if (page && page.length + text.length < MESSAGE_LIMIT && page.entities + entities.length <= ENTITY_LIMIT) {
      page.blocks.push(block);
      page.length += text.length + 1;
      page.entities += entities.length;
    } else if (text.trim()) {
      pages.push({ blocks: [block], length: text.length, entities: entities.length });
    }
  }
  return pages.map((page) => page.blocks);
}

/** An older server of one's own refuses these styles, and no answer depends on them. */
export function withoutNewerStyles(content: Content): Content {
  const entities = content.entities.filter(({ type }) => type !== "date_time" && type !== "expandable_blockquote");
  return { ...content, entities };
}

function drawBlocks(blocks: Block[]): FormattedString {
  return FormattedString.join(blocks.map(drawBlock), "\n");
}

function drawBlock(block: Block): FormattedString {
  switch (block.type) {
    case "line":
      return drawLine(block.spans);
    case "code":
      return FormattedString.pre(shown(block.text) || " ", block.language);
    case "fold":
      return FormattedString.expandableBlockquote(FormattedString.join(block.lines.map(drawLine), "\n"));
  }
}

function drawLine(spans: Span[]): FormattedString {
  return FormattedString.join(spans.filter((span) => textOfSpan(span) !== "").map(drawSpan));
}

function drawSpan(span: Span): FormattedString {
  if (typeof span === "string") return untappable(span, (text) => new FormattedString(text));
  switch (span.style) {
    case "bold":
      return untappable(span.text, FormattedString.bold);
    case "code":
      return FormattedString.code(shown(span.text));
    case "link":
      return new FormattedString(span.text);
    case "time":
      return FormattedString.time(span.text, Math.floor(span.at / 1000), "t");
  }
}

/** Telegram leaves code alone, so each word that it would make tappable becomes code. */
function untappable(text: string, style: (text: string) => FormattedString): FormattedString {
  const pieces: FormattedString[] = [];
  let plain = "";
  for (const word of shown(text).split(/(\s+)/)) {
    if (TAPPABLE.test(word)) {
      pieces.push(...(plain ? [style(plain)] : []), FormattedString.code(word));
      plain = "";
    } else {
      plain += word;
    }
  }
  return FormattedString.join(plain ? [...pieces, style(plain)] : pieces);
}

/** Telegram would turn a tab into a space. */
function shown(text: string): string {
  return text.replaceAll("\t", "⇥ ");
}

function cut(text: string): string {
  const whole = shown(text);
  return whole.length <= MESSAGE_LIMIT ? whole : `${whole.slice(0, MESSAGE_LIMIT - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

function drawButton({ label, action, subject, tone }: Button): InlineKeyboardButton {
  return { text: label, callback_data: `${action}:${subject}`, style: tone };
}
