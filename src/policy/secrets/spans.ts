import type { Span } from "../shell/steps.ts";

/** In order, with those that overlap or touch made one. */
export function merged(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.filter((span) => span.start < span.end).sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** The parts of some spans that lie inside another. */
export function within(spans: Span[], { start, end }: Span): Span[] {
  const cut = spans.map((span) => ({ start: Math.max(start, span.start), end: Math.min(end, span.end) }));
  return cut.filter((span) => span.start < span.end);
}

export function shifted(spans: Span[], by: number): Span[] {
  return spans.map(({ start, end }) => ({ start: start + by, end: end + by }));
}

/** A binary search in spans that are in order and do not overlap. */
export function firstEndingAfter(spans: Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle]?.end ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}
