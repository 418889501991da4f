/** Spells out each character that could hide or reorder text, as in `\u{202E}`. Newlines stay. */
export function visible(text: string): string {
  // Unicode's tables are slow to load, and most text needs none.
  if (!/[^ -~\n]/.test(text)) return text;
  // Controls, formats (direction marks, zero widths), unassigned code points, and every blank but the plain space.
  // Telegram also drops the three combining marks at the end.
  return text.replace(
    /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]|\u030A|\u0333|\u033F/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}}`,
  );
}

/** The same on one line of bounded length, for labels and lists. Never for a command that is being approved. */
export function visibleLine(text: string, maxLength: number): string {
  return cutShort(visible(text.slice(0, maxLength + 1)).replaceAll("\n", "\\n"), maxLength);
}

/** A cut leaves neither half a character nor an emoji's joiner at the end. */
export function cutShort(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).replace(/\p{Surrogate}$|\u200D$/u, "")}…` : text;
}
