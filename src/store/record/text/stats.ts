import { counted, duration, grouped, percent } from "../../../base/figures.ts";
import { visibleLine } from "../../../base/visible.ts";
import { askedIn, type Stats } from "../queries/stats.ts";

/** What a narrow phone shows of monospaced text without wrapping. */
const WIDTH = 30;
const BAR_WIDTH = 14;
const MACHINES = 10;

const TITLES = { today: "Today", "7d": "Last 7 days", "30d": "Last 30 days", all: "All on record" };

export function statsText(stats: Stats): string {
  const { period, counts, shareWithoutOwner, answerMs, topAsks, machines, days } = stats;
  if (shareWithoutOwner === null) return `${TITLES[period]}: no decisions.`;
  const outcomes = [
    row("Auto-approved", counts.allowed),
    counts.left > 0 && row("Left to the agent", counts.left),
    row("Blocked", counts.blocked),
    row("Approved", counts.approved),
    row("Denied", counts.denied),
    row("Expired", counts.expired),
    counts.cancelled > 0 && row("Cancelled", counts.cancelled),
    counts.unreachable > 0 && row("Unreachable", counts.unreachable),
  ];
  const times = [
    row("Handled without you", percent(shareWithoutOwner)),
    answerMs && row("Median answer", duration(answerMs.median)),
    answerMs && row("p95 answer", duration(answerMs.p95)),
    row("Agents waited", duration(stats.waitedMs)),
  ];
  const sections = [
    [`${TITLES[period]}: ${counted(counts.total, "decision")}`],
    outcomes,
    times,
    days.length > 1 ? chart(days) : [],
    kinds(stats.askedAbout),
    topAsks.length > 0 ? ["Asks most", ...topAsks.map(({ command, count }) => row(command, count))] : [],
    ["Machines", ...machines.slice(0, MACHINES).map(({ machine, count }) => row(machine, count))],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.filter(Boolean).join("\n"))
    .join("\n\n");
}

function row(label: string, value: string | number): string {
  const figure = typeof value === "number" ? grouped(value) : value;
  const room = WIDTH - figure.length - 1;
  return `${visibleLine(label, room).padEnd(room)} ${figure}`;
}

/** Nothing, while all that was asked about is commands. */
function kinds({ command, edit, tool, question, plan }: Stats["askedAbout"]): string[] {
  if (edit + tool + question + plan === 0) return [];
  const counts = Object.entries({ Commands: command, Edits: edit, Tools: tool, Questions: question, Plans: plan });
  return ["Asked about", ...counts.filter(([, count]) => count > 0).map(([label, count]) => row(label, count))];
}

function chart(days: Stats["days"]): string[] {
  const most = Math.max(1, ...days.map(({ counts }) => counts.total));
  const bars = days.map(({ day, counts }) => {
    const { total } = counts;
    const cells = (count: number) => Math.ceil((count / most) * BAR_WIDTH);
    const asked = "█".repeat(cells(askedIn(counts)));
    return row(`${day.slice(5)} ${asked.padEnd(cells(total), "░")}`, total);
  });
  return ["By day (█ asked, ░ did not)", ...bars];
}
