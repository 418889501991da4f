import { attempt } from "../../base/errors.ts";
import { runWithin } from "../../base/run-within.ts";
import { type Block, line, plainText, readable } from "./blocks.ts";
import { asWritten, markdownBlocks } from "./markdown.ts";

/** A longer text arrives as a file anyway. */
const LONGEST = 24_000;
/** However many hostile texts come, reading them takes no more than this in a period. */
const ALLOWANCE = { ms: 1000, periodMs: 10_000 };
const REMEMBERED = 64;

/** A card is drawn many times, and must come out the same each time. */
const remembered = new Map<string, Block[]>();
let period = { endsAt: 0, leftMs: 0 };

/** An agent's Markdown, or the text as written where that is too slow to read or would grow past `maxLength`. */
export function agentText(source: string, maxLength = LONGEST): Block[] {
  const text = readable(source.replaceAll("\r\n", "\n").trim());
  if (text.length > LONGEST) return [line(text)];
  const blocks = remembered.get(text) ?? readInTime(text) ?? asWritten(text);
  remembered.delete(text);
  remembered.set(text, blocks);
  const [oldest = ""] = remembered.keys();
  if (remembered.size > REMEMBERED) remembered.delete(oldest);
  return plainText(blocks).length > maxLength ? asWritten(text) : blocks;
}

function readInTime(text: string): Block[] | undefined {
  const start = performance.now();
  if (start > period.endsAt) period = { endsAt: start + ALLOWANCE.periodMs, leftMs: ALLOWANCE.ms };
  if (period.leftMs <= 0) return undefined;
  const read = () => {
    const blocks = markdownBlocks(text);
    // A table repeats its headings in each row.
    return plainText(blocks).length > LONGEST ? undefined : blocks;
  };
  const blocks = attempt(() => runWithin(period.leftMs, read, () => undefined));
  period.leftMs -= performance.now() - start;
  return blocks;
}
