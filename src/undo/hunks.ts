import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Mask } from "../policy/secrets/mask.ts";

/** Undefined where the texts differ too much to compare in that time. */
export function hunksOf(before: string, after: string, timeout: number): StructuredPatchHunk[] | undefined {
  return structuredPatch("", "", before, after, undefined, undefined, { context: 3, timeout })?.hunks;
}

/** The raw texts were compared, so a changed secret shows as a change. Each is masked whole, since a hunk may cut one. */
export function maskedLines(hunks: StructuredPatchHunk[], before: string, after: string, mask: Mask): string[] {
  const [oldLines, newLines] = [mask.lines(before), mask.lines(after)];
  return hunks.flatMap((hunk) => {
    let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const masked = hunk.lines.flatMap((line) => {
      if (line.startsWith("-")) return `-${oldLines[oldAt++]}`;
      if (line.startsWith("+")) return `+${newLines[newAt++]}`;
      if (line.startsWith("\\")) return [];
      // An unchanged line may count as a secret in only one of the two texts.
      const [was, is] = [oldLines[oldAt++], newLines[newAt++]];
      return ` ${is === line.slice(1) ? was : is}`;
    });
    return [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...masked];
  });
}

export function countsOf(diffLines: string[]): { added: number; removed: number } {
  const count = (sign: string) => diffLines.filter((line) => line.startsWith(sign)).length;
  return { added: count("+"), removed: count("-") };
}
