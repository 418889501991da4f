import { PROFILES, type Profile } from "../../base/config/config.ts";
import { visibleLine } from "../../base/visible.ts";
import type { OwnerRule } from "./owner-rule.ts";

/** Far more than a pattern needs, since the owner decides by what is shown. */
const MAX_SHOWN = 10_000;

/** Each kind of command, with the first profile that approves it. */
const KINDS: [string, Profile | undefined][] = [
  ["Reading, but no secrets", "readonly"],
  ["Tests, builds and linters", "standard"],
  ["Edits, commits and branches", "relaxed"],
  ["Deleting the session's work", "relaxed"],
  ["Its own scripts and processes", "relaxed"],
  ["Installing what is committed", "relaxed"],
  ["Deleting your own work", undefined],
  ["Pushing, and new packages", undefined],
];

/** Lists the rules under a heading for each project. */
export function describeRules(rules: OwnerRule[]): string {
  const places = [...new Set(rules.map(({ project }) => project))];
  const sections = places.map((place) => [
    place === undefined ? "Everywhere:" : `Only in ${visibleLine(place, MAX_SHOWN)}:`,
    ...rules.filter(({ project }) => project === place).map(describeRule),
  ]);
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}

export function describeRule({ list, pattern, reason }: OwnerRule): string {
  return `  ${list.padEnd(5)}  ${visibleLine(reason ? `${pattern}  (${reason})` : pattern, MAX_SHOWN)}`;
}

/** What each profile runs and what it asks about, side by side. */
export function profileTable(): string {
  const row = (kind: string, cells: readonly string[]) =>
    kind.padEnd(31) + cells.map((cell) => cell.padEnd(10)).join("");
  const rows = KINDS.map(([kind, first]) => {
    const from = first ? PROFILES.indexOf(first) : PROFILES.length;
    return row(
      kind,
      PROFILES.map((_, at) => (at >= from ? "runs" : "asks")),
    );
  });
  return [row("A shell command for", PROFILES), ...rows].map((line) => line.trimEnd()).join("\n");
}
