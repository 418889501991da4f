import { PERIODS, parsePeriod } from "../../store/record/periods.ts";
import { readStats } from "../../store/record/queries/stats.ts";
import { withLog } from "../../store/record/spool-reader.ts";
import { statsText } from "../../store/record/text/stats.ts";
import { homeOf, report, reportingCommand } from "../command.ts";

export const command = reportingCommand("stats")
  .description("count the decisions, and the time that agents spent waiting")
  .argument("[period]", `${PERIODS.join(", ")} (default: 7d)`)
  .action(async (text?: string) => {
    const period = parsePeriod(text);
    report(command, await withLog(homeOf(command), (log) => readStats(log, period)), statsText);
  });
