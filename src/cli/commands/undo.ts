import { confirm } from "@clack/prompts";
import type { Home } from "../../base/config/home.ts";
import { UserError } from "../../base/errors.ts";
import { counted, duration } from "../../base/figures.ts";
import { inspectProcess } from "../../base/processes.ts";
import { visibleLine } from "../../base/visible.ts";
import { history, latestCall } from "../../undo/history.ts";
import { planUndo } from "../../undo/plan.ts";
import { describeSteps, type Summary, summarize } from "../../undo/summary.ts";
import { liveSessions } from "../../wire/session-folder.ts";
import { undoOnRecord } from "../../wire/undo.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { projectAt } from "../rules/owner-rule.ts";

const MAX_ROWS = 30;

export const command = reportingCommand("undo")
  .description("take back what an agent's call or turn changed")
  .argument("[id]", "a checkpoint from --list (default: the latest call that changed something in this project)")
  .option("--yes", "restore without asking")
  .option("--list", "show this project's checkpoints")
  .action(async (id: string | undefined, { yes, list, json }: { yes?: boolean; list?: boolean; json?: boolean }) => {
    const home = homeOf(command);
    if (list) return report(command, recent(home), describeList);
    if (await isRunByAgent(home)) throw new UserError("Only the owner can undo. Run it in a terminal of your own.");

    const plan = summarize(planUndo(home, id ?? latestId(home)));
    const isEmpty = plan.restores.length + plan.removes.length === 0;
    if (!yes) {
      report(command, { ...plan, done: false }, describe);
      if (json || isEmpty) return;
      if (!process.stdin.isTTY) throw new UserError("Nothing was undone. With --yes, it is.");
      if ((await confirm({ message: "Undo it?", initialValue: false })) !== true)
        return console.log("Nothing was undone.");
    }

    const undone = undoOnRecord(home, plan.id, plan.fingerprint, "The command line");
    const result = { ...summarize(undone), done: true, undoId: undone.undoId };
    const hasFailed = result.leaves.some(({ why }) => why === "failed");
    const ending = `${hasFailed ? "Partly undone" : "Undone"}. To take this back: tapgate undo ${undone.undoId}`;
    report(command, result, () =>
      [(yes || hasFailed) && describe(result), undone.undoId && ending].filter(Boolean).join("\n\n"),
    );
    if (hasFailed) process.exitCode = 1;
  });

/** The gate blocks this command, but cannot see into all code. An agent starts a shell, which has no terminal to ask at. */
async function isRunByAgent(home: Home): Promise<boolean> {
  if (process.stdin.isTTY) return false;
  const agents = (await liveSessions(home)).map(({ agent }) => agent?.pid);
  for (let above = await inspectProcess(process.ppid); above; above = await inspectProcess(above.parent)) {
    if (agents.includes(above.parent)) return true;
  }
  return false;
}

function latestId(home: Home): string {
  const project = projectAt(process.cwd());
  const latest = latestCall(home, project);
  if (!latest) throw new UserError(`No call in ${project} is left to undo. \`tapgate undo --list\` also shows turns.`);
  return latest.id;
}

function recent(home: Home) {
  const rows = [];
  for (const { checkpoint, changes } of history(home, projectAt(process.cwd()))) {
    const { id, kind, at, session, label, undone = false } = checkpoint;
    if (rows.push({ id, kind, at, session, label, undone, changes: changes.length }) === MAX_ROWS) break;
  }
  return rows;
}

function describeList(rows: ReturnType<typeof recent>): string {
  const lines = rows.map(
    (row) => `${row.id}  ${heading(row)} (${counted(row.changes, "change")}${row.undone ? ", undone" : ""})`,
  );
  return lines.join("\n") || "No checkpoint in this project has changed anything.";
}

function heading({ kind, at, label }: Pick<Summary, "kind" | "at" | "label">): string {
  return `${kind} ${duration(Math.round((Date.now() - at) / 1000) * 1000 || 1000)} ago${label && `: ${visibleLine(label, 80)}`}`;
}

function describe(summary: Summary & { done: boolean }): string {
  const isEmpty = summary.restores.length + summary.removes.length === 0;
  return [
    `The ${heading(summary)}`,
    describeSteps(summary, { done: summary.done, maxRows: MAX_ROWS }),
    isEmpty && "There is nothing to restore. `tapgate undo --list` shows other checkpoints.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
