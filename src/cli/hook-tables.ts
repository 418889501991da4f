import { visibleLine } from "../base/visible.ts";
import type { HookList } from "../hook/hook-list.ts";
import type { HookTotals } from "../hook/plugins/hook-stats.ts";

const MAX_CELL_LENGTH = 300;

export function listAsText({ hooks, registered }: HookList): string {
  const hookRows = hooks.map(({ event, name, source, priority }) => [event, name, source, priority]);
  const ruleRows = registered.map(({ name, action, priority, pattern }) => [name, action, priority, pattern]);
  return [
    table(["Event", "Hook", "Source", "Priority"], hookRows),
    ruleRows.length > 0 ? table(["Agent's rule", "Action", "Priority", "Pattern"], ruleRows) : [],
  ]
    .flat()
    .join("\n\n");
}

export function statsAsText(hooks: HookTotals[]): string {
  if (hooks.length === 0) return "No hook has run yet.";
  const rows = hooks.map((hook) => [
    ...[hook.event, hook.name, hook.source, String(hook.executions), String(hook.failures)],
    ...[hook.averageTime, hook.longestTime].map((ms) => ms.toFixed(1)),
  ]);
  return table(["Event", "Hook", "Source", "Runs", "Failed", "Mean ms", "Longest ms"], rows);
}

/** Agents and plugins choose these names and patterns, so none may steer the terminal. */
function table(heads: string[], rows: string[][]): string {
  const lines = [heads, ...rows].map((cells) => cells.map((cell) => visibleLine(cell, MAX_CELL_LENGTH)));
  const widths = heads.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const pad = (cell: string, column: number) => cell.padEnd(widths[column] ?? 0);
  return lines.map((cells) => cells.map(pad).join("  ").trimEnd()).join("\n");
}
