import type { Block, Span } from "../../../service/view/blocks.ts";
import { element } from "./dom.ts";

const DIFF_LINES: Record<string, string> = { "+": "added", "-": "removed", "@": "quiet" };

export function drawBlock(block: Block): HTMLElement {
  switch (block.type) {
    case "line":
      return drawLine(block.spans);
    case "code":
      return element(
        "pre",
        "",
        ...(block.language === "diff" ? block.text.split(/^/m).map(drawDiffLine) : [block.text]),
      );
    case "fold":
      return element("div", "quiet", ...block.lines.map(drawLine));
  }
}

function drawLine(spans: Span[]): HTMLElement {
  return element("p", "line", ...spans.map(drawSpan));
}

function drawSpan(span: Span): Node | string {
  if (typeof span === "string") return span;
  if (span.style === "time") return new Date(span.at).toLocaleTimeString([], { timeStyle: "short" });
  return element(span.style === "bold" ? "b" : "code", "", span.text);
}

function drawDiffLine(line: string): HTMLElement {
  return element("span", DIFF_LINES[line.charAt(0)] ?? "", line);
}
