import { duration } from "../../../base/figures.ts";
import { visible, visibleLine } from "../../../base/visible.ts";
import { localDay, localTime } from "../periods.ts";
import type { Run } from "../queries/runs.ts";
import { describeResult, type RunWithTrail } from "../queries/trail.ts";
import type { Recorded } from "../rows.ts";

const MARKS = {
  allowed: "▫️",
  blocked: "⛔",
  approved: "✅",
  denied: "❌",
  expired: "⌛",
  cancelled: "↩️",
  unreachable: "📵",
  left: "🤖",
};

/** What a decision was about, for a list. It is raw text. */
export function runTitle({ kind, command }: Run): string {
  const lines = command.split("\n");
  switch (kind) {
    case undefined:
      return command;
    case "edit":
    case "tool":
      return lines.join(", ");
    case "question":
      return `Question: ${lines.join(" ")}`;
    case "plan":
      return `Plan: ${lines[0]}`;
  }
}

/** The outcome, in the words that fit the kind of request. */
function runOutcome({ kind, outcome }: Run): string {
  if (kind === "question" && outcome === "approved") return "answered";
  if (outcome === "left") return "left to the agent";
  return kind === "plan" && outcome === "denied" ? "sent back" : outcome;
}

function answerOf({ kind, outcome, note }: Run): string | undefined {
  return kind === "question" && outcome === "approved" ? note : undefined;
}

/** One line for a terminal. */
export function runLine(run: Run): string {
  const decider = visibleLine(run.by ?? run.rule, 20).padEnd(20);
  return [localTime(run.at), run.id, runOutcome(run).padEnd(11), decider, visibleLine(runTitle(run), 100)].join("  ");
}

/** A short paragraph for a phone. */
export function runParagraph(run: Run): string {
  const decider = run.by ? `by ${visibleLine(run.by, 40)}` : `(${visibleLine(run.rule, 30)})`;
  const project = run.project.split("/").at(-1) ?? "";
  const answer = answerOf(run);
  const brief = (text: string) => visibleLine(text.trim().replace(/(\r?\n)+/g, " ⏎ "), 68);
  const isToday = localDay(run.at) === localDay(Date.now());
  return [
    `${MARKS[run.outcome]} ${brief(runTitle(run))}`,
    ...(answer ? [`→ ${brief(answer)}`] : []),
    `${runOutcome(run)} ${decider} · ${visibleLine(project, 24)} · ${localTime(run.at).slice(isToday ? 11 : 5, 16)}`,
  ].join("\n");
}

export function noticeLine({ at, machine, message }: Recorded<"notice">): string {
  return `${localTime(at)}  ${visibleLine(machine, 40)}  ${visibleLine(message, 500)}`;
}

/** What is known about a decision, as labels and values. The values are raw text. */
export function trailFacts(trail: RunWithTrail): [label: string, value: string][] {
  const facts = {
    Kind: trail.kind,
    Outcome: trail.by ? `${runOutcome(trail)} by ${trail.by}` : runOutcome(trail),
    [answerOf(trail) ? "Answer" : "Note"]: trail.note,
    // Where the agent asked by itself, tapgate rated nothing.
    Rule: trail.rule !== "agent-prompt" && `${trail.rule} (${trail.risk} risk)`,
    Reason: trail.reason,
    Waited: trail.waitedMs !== undefined && duration(trail.waitedMs),
    Result: trail.result && describeResult(trail.result),
    Time: localTime(trail.at),
    Agent: [trail.agent, trail.subagent, trail.tool].filter(Boolean).join(", "),
    Machine: trail.machine,
    Session: trail.session,
    Project: trail.project,
    Branch: trail.branch,
    Folder: trail.cwd !== trail.project && trail.cwd,
    Subjects: trail.subjects.map(({ kind, value }) => `${kind} ${value}`).join(", "),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value] as [string, string]] : []));
}

export function trailText(trail: RunWithTrail): string {
  // The bar keeps a line of the command from passing for one of ours.
  const command = visible(trail.command).replace(/^/gm, "│ ");
  const facts = trailFacts(trail).map(([label, value]) => `${label.padEnd(9)} ${visibleLine(value, 2000)}`);
  const start = trail.steps[0]?.at ?? 0;
  const steps = trail.steps.map(({ at, kind, name, durationMs, ok, detail = "" }) =>
    [
      `+${duration(at - start)}`.padStart(12),
      ok ? "✓" : "✗",
      kind.padEnd(10),
      visibleLine(name, 40).padEnd(20),
      duration(durationMs).padStart(10),
      visibleLine(detail, 300),
    ]
      .join("  ")
      .trimEnd(),
  );
  return [command, facts.join("\n"), steps.join("\n") || "No steps are on record."].join("\n\n");
}
