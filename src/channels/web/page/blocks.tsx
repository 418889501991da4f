import type { Block, Span } from "../../../service/view/blocks.ts";

const DIFF_LINES: Record<string, string> = { "+": "added", "-": "removed", "@": "quiet" };

export function drawBlock(block: Block) {
  switch (block.type) {
    case "line":
      return drawLine(block.spans);
    case "code":
      return <pre>{block.language === "diff" ? block.text.split(/^/m).map(drawDiffLine) : block.text}</pre>;
    case "fold":
      return <div class="quiet">{block.lines.map(drawLine)}</div>;
  }
}

const drawLine = (spans: Span[]) => <p class="line">{spans.map(drawSpan)}</p>;
const drawDiffLine = (line: string) => <span class={DIFF_LINES[line.charAt(0)]}>{line}</span>;

function drawSpan(span: Span) {
  if (typeof span === "string") return span;
  if (span.style === "time") return new Date(span.at).toLocaleTimeString([], { timeStyle: "short" });
  return span.style === "bold" ? <b>{span.text}</b> : <code>{span.text}</code>;
}
