import { resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { PERIODS, parsePeriod } from "../../store/record/periods.ts";
import { findRuns, parseRunFilter } from "../../store/record/queries/runs.ts";
import { readStats } from "../../store/record/queries/stats.ts";
import { readTrail } from "../../store/record/queries/trail.ts";
import { withLog } from "../../store/record/spool-reader.ts";
import { noticeLine, runLine, trailText } from "../../store/record/text/runs.ts";
import { statsText } from "../../store/record/text/stats.ts";
import { OUTCOMES } from "../../wire/events.ts";
import { homeOf, report, reportingCommand } from "../command.ts";

export const logCommand = reportingCommand("log")
  .description("list the latest decisions, or show one with its trail")
  .argument("[id]", "the decision to show")
  .option("-n, --limit <count>", "how many to list (default: 20)")
  .option("--outcome <outcome>", OUTCOMES.join(", "))
  .option("--text <text>", "part of the command")
  .option("--subject <name>", "a host, package, git remote or branch")
  .option("--project <dir>", "the project's root folder", (dir) => resolve(dir))
  .option("--agent <name>", "such as claude")
  .option("--machine <name>", "the machine that ran the agent")
  .option("--session <id>", "the agent's session")
  .option("--since <day>", "the first day, as 2026-03-01")
  .option("--until <day>", "the last day")
  .option("--notices", "list notices, such as a full spool, instead of decisions")
  .action(async (id: string | undefined, options: { notices?: boolean }) => {
    const filter = parseRunFilter(options);
    await withLog(homeOf(logCommand), async (log) => {
      if (id !== undefined) {
        const trail = await readTrail(log, id);
        if (!trail) throw new UserError(`No decision has the id ${id}. \`tapgate log\` lists them.`);
        report(logCommand, trail, trailText);
      } else if (options.notices) {
        const notices = await log.getEventsByType("notice", { limit: filter.limit });
        report(logCommand, notices.reverse(), (all) => all.map(noticeLine).join("\n") || "No notices.");
      } else {
        const { runs } = await findRuns(log, filter);
        report(logCommand, runs, (all) => all.map(runLine).join("\n") || "No decisions found.");
      }
    });
  });

export const statsCommand = reportingCommand("stats")
  .description("count the decisions, and the time that agents spent waiting")
  .argument("[period]", `${PERIODS.join(", ")} (default: 7d)`)
  .action(async (text?: string) => {
    const period = parsePeriod(text);
    report(statsCommand, await withLog(homeOf(statsCommand), (log) => readStats(log, period)), statsText);
  });
