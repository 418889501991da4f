import { counted, grouped } from "../base/figures.ts";
import { visibleLine } from "../base/visible.ts";

const FILES_LISTED = 5;

export interface FileDiff {
  path: string;
  state: "new" | "deleted" | "changed";
  added: number;
  removed: number;
  /** The hunks of a unified diff. */
  diff?: string;
  /** Why there are none, or what they do not show. */
  note?: string;
  /** It has lines that the counts leave out. */
  isUncounted?: boolean;
}

/** Such as `3 files, +41 −7`. */
export function describeTotal(files: FileDiff[]): string {
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + file[side], 0);
  const counts = describeCounts(sum("added"), sum("removed"));
  const atLeast = files.some(({ isUncounted }) => isUncounted) ? "at least " : "";
  return [counted(files.length, "file"), counts && atLeast + counts].filter(Boolean).join(", ");
}

/** What follows a file's name, such as `+12 (new)`. */
export function describeChange({ state, added, removed, note }: FileDiff): string {
  const remarks = [state !== "changed" && state, note && visibleLine(note, 300)].filter(Boolean).join(", ");
  return [describeCounts(added, removed), remarks && `(${remarks})`].filter(Boolean).join(" ");
}

/** The total, and a line for each of the most changed files. */
export function overviewOf(files: FileDiff[]): string[] {
  if (files.length === 0) return [];
  const largest = files.toSorted((a, b) => b.added + b.removed - (a.added + a.removed)).slice(0, FILES_LISTED);
  const more = files.length - largest.length;
  const rows = largest.map((file) => `${visibleLine(file.path, 100)} ${describeChange(file)}`);
  return [describeTotal(files), ...rows, ...(more > 0 ? [`and ${grouped(more)} more`] : [])];
}

function describeCounts(added: number, removed: number): string {
  return [added > 0 && `+${grouped(added)}`, removed > 0 && `−${grouped(removed)}`].filter(Boolean).join(" ");
}
