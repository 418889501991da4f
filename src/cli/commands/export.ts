import { Argument } from "commander";
import { readServiceVariables } from "../../base/config/service-settings.ts";
import { exportArchive, exportCsv } from "../../service/archive/export.ts";
import { storedGrants } from "../../service/archive/stored-grants.ts";
import { withLog } from "../../store/record/spool-reader.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { keepHeapSmall } from "../small-heap.ts";

export const command = reportingCommand("export")
  .description("write the record, policy and grants to an archive, and print its path")
  .addArgument(new Argument("[format]", "csv writes only the decisions").choices(["csv"]))
  .action(async (format?: "csv") => {
    keepHeapSmall();
    const home = homeOf(command);
    const exported = await withLog(home, async (log) => {
      if (format) return exportCsv(home, log);
      return exportArchive(home, log, await storedGrants(home, readServiceVariables(home).TAPGATE_STORE));
    });
    report(command, exported, ({ path }) => path);
  });
