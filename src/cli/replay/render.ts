import { PROFILES } from "../../base/config/config.ts";
import { counted, grouped } from "../../base/figures.ts";
import { visible } from "../../base/visible.ts";
import type { Replay } from "./replay.ts";

const HEADINGS = { allow: "allowed", left: "left to agent", ask: "asked", deny: "blocked" };

export function renderReplay(replay: Replay): string {
  const { commands, damagedLines, problems, profiles, withGrants, profile, suggestions } = replay;
  const share = (count: number) => `${grouped(count)} (${((100 * count) / commands).toFixed(1)}%)`;
  const row = (name: string, cells: string[]) => name.padEnd(9) + cells.map((cell) => cell.padStart(17)).join("");
  const anyLeft = PROFILES.some((name) => profiles[name].left > 0);
  const columns = (["allow", "left", "ask", "deny"] as const).filter((column) => anyLeft || column !== "left");
  const table = [
    `${counted(commands, "shell command")}, as each profile would have judged them:`,
    "",
    row("", [...columns.map((column) => HEADINGS[column]), "with grants"]),
    ...PROFILES.map((name) =>
      row(name, [...columns.map((column) => profiles[name][column]), withGrants[name]].map(share)),
    ),
    "",
    "With grants: run without a tap, had you taken the widest button on each card.",
    ...(anyLeft ? ["It supposes that the agent prompts for all that is left to it."] : []),
  ];
  const advice = [
    `The "allow" rules that would have saved most asks under ${profile}:`,
    "",
    ...suggestions.map(({ pattern, saves }) => `${grouped(saves).padStart(7)}  ${JSON.stringify(pattern)}`),
  ];
  const leftOut = [
    ...(damagedLines > 0 ? [`Lines left out because they are not JSON: ${grouped(damagedLines)}.`] : []),
    ...problems.map((problem) => `A project's commands were left out: ${problem}`),
  ];
  const sections = [
    commands > 0 ? table : ["No shell commands were found."],
    suggestions.length > 0 ? advice : [],
    leftOut,
  ];
  return visible(sections.flatMap((lines) => lines.join("\n") || []).join("\n\n"));
}
