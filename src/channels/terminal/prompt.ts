import { styleText } from "node:util";
import type { Card, CardButton } from "../../service/approvals/card.ts";
import { type Block, plainText, type Span, textOfSpan } from "../../service/view/blocks.ts";

/** "Always" needs the shift key, since it lies beside "session". */
const KEYS: Record<string, string> = { approve: "y", deny: "n", session: "s", always: "A", exact: "E", next: "d" };
export const WRITE_KEY = "t";

/** Options go by their number, which the card shows. */
export function keyOf({ answer }: CardButton): string | undefined {
  return answer.choice === "option" ? String(answer.option + 1) : KEYS[answer.choice];
}

/** Each line of what the agent wrote has a bar, so that none can pass for ours. */
export function drawPrompt({ subject, context, buttons, writeIn }: Card, othersWaiting: number): string {
  const keys = buttons
    .flat()
    .filter(keyOf)
    .map((button) => {
      const { icon = "", label, answer } = button;
      const text = answer.choice === "option" ? `${icon} ${label}`.trim() : label.toLowerCase();
      return `[${keyOf(button)}] ${text}`;
    });
  if (writeIn) keys.push(`[${WRITE_KEY}] type`);
  return [
    "",
    ...subject.flatMap(drawBlock).map((line) => `│ ${line}`),
    ...context.flatMap(drawBlock),
    styleText("cyan", keys.join("  ")) + (othersWaiting > 0 ? `  (${othersWaiting} more waiting)` : ""),
  ].join("\n");
}

function drawBlock(block: Block): string[] {
  if (block.type === "line") return block.spans.map(drawSpan).join("").split("\n");
  const lines = plainText([block]).split("\n");
  if (block.type === "fold") return lines.map((line) => styleText("dim", line));
  return lines.map((line) => styleText(block.language === "diff" ? diffColour(line) : "bold", line));
}

function drawSpan(span: Span): string {
  return typeof span !== "string" && span.style === "bold" ? styleText("bold", span.text) : textOfSpan(span);
}

export function diffColour(line: string) {
  if (line.startsWith("+")) return "green";
  return line.startsWith("-") ? "red" : "reset";
}
