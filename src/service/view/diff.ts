import { visibleLine } from "../../base/visible.ts";
import { describeChange, type FileDiff } from "../../undo/diff-text.ts";
import type { Changed } from "../../wire/events.ts";
import { type Block, type Button, code, codeBlock, line } from "./blocks.ts";

export function changedFiles(changed: Changed | undefined): Block[] {
  const [total, ...rows] = changed?.files ?? [];
  return total ? [line(`📝 ${total}`), ...rows.map((row) => line(`  ${visibleLine(row, 160)}`))] : [];
}

/** For a session whose turn has ended. */
export function turnButtons({ key, changed }: { key: string; changed?: Changed }): Button[] {
  if (!changed) return [];
  const subject = `${key}.${changed.id}`;
  const diff = changed.files.length > 0 ? [{ label: "📝 Diff", action: "diff-turn", subject }] : [];
  return [...diff, { label: "↩️ Undo", action: "undo-turn", subject }];
}

export function diffBlocks(files: FileDiff[]): Block[] {
  return files.flatMap((file) => {
    // Line numbers say nothing about a whole file.
    const hunks = file.state === "changed" ? file.diff : file.diff?.replace(/^@@.*\n/, "");
    return [
      line(code(visibleLine(file.path, 300)), ` ${describeChange(file)}`),
      ...(hunks ? [codeBlock(hunks, "diff")] : []),
    ];
  });
}
