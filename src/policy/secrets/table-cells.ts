import type { Span } from "../shell/steps.ts";
import { secrecyOf } from "./names.ts";

/** Two or more plain names between bars or commas, as in Markdown and CSV. */
const HEADER = /^(?:\|(?:[\w ]{1,40}\|){2,50}(?=\r?\n\|[ :]*-)|\w{1,40}(?:,\w{1,40}){1,50}(?=\r?\n))/gm;
const ROW = /\r?\n(.*)/y;

/** The cells beneath a column that has a secret's name. */
export function secretCells(text: string): Span[] {
  if (!text.includes("\n")) return [];
  const cells: Span[] = [];
  let readTo = 0;
  for (const { 0: header, index } of text.matchAll(HEADER)) {
    const separator = header.startsWith("|") ? "|" : ",";
    const isSecret = header.split(separator).map((name) => secrecyOf(name) === "certain");
    if (index < readTo || !isSecret.includes(true)) continue;
    ROW.lastIndex = index + header.length;
    for (let row = ROW.exec(text)?.[1]; row?.split(separator).length === isSecret.length; row = ROW.exec(text)?.[1]) {
      readTo = ROW.lastIndex;
      let start = readTo - row.length;
      for (const [column, cell] of row.split(separator).entries()) {
        if (isSecret[column]) cells.push({ start: start + cell.search(/\S|$/), end: start + cell.trimEnd().length });
        start += cell.length + 1;
      }
    }
  }
  return cells;
}
