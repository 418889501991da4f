import type { Changed } from "../../wire/events.ts";
import { type Block, line } from "./blocks.ts";

export function changedFiles(changed: Changed | undefined): Block[] {
  const [total, ...rows] = changed?.files ?? [];
  return total ? [line(`📝 ${total}`), ...rows.map((row) => line(`  ${row}`))] : [];
}
