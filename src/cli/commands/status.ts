import { existsSync } from "node:fs";
import { loadConfig } from "../../base/config/config.ts";
import { messageOf, problemOf, UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import { describeSession } from "../../service/sessions/present.ts";
import { describeExports, describeSpan } from "../../service/view/wording.ts";
import { serviceClient } from "../../wire/client.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { staleHookFiles } from "../setup/hook-copy.ts";
import { warningsOf } from "../setup/service-warnings.ts";

const STALE_HOOK = "The installed hook is outdated or damaged. Run `tapgate install`.";

export const command = reportingCommand("status")
  .description("show how the service is doing, and what each agent session is doing")
  .action(async () => {
    const home = homeOf(command);
    const status = await serviceClient(home)
      .status()
      .catch((error: unknown) => {
        throw new UserError([messageOf(error), problemOf(() => loadConfig(home)) ?? []].flat().join("\n"));
      });
    const isHookStale = existsSync(home.hook) && staleHookFiles(home).length > 0;
    const warnings = [...warningsOf(status), ...(isHookStale ? [STALE_HOOK] : [])];
    report(command, { ...status, warnings }, statusText);
  });

function statusText({
  startedAt,
  paused,
  quiet,
  pending,
  telegram,
  problems,
  warnings = [],
  sessions = [],
  exportedBytes,
}: ServiceStatus): string {
  return [
    `The service started ${describeSpan(Date.now() - startedAt)} ago${paused ? ", and approvals are paused" : ""}.`,
    `Telegram: ${telegram.state}. Pending requests: ${pending}.`,
    ...describeExports(exportedBytes),
    ...(quiet ? [quiet] : []),
    ...[...problems, ...warnings].map((problem) => `⚠️ ${visibleLine(problem, 600)}`),
    "",
    sessions.map(describeSession).join("\n\n") || "No agent session is known yet.",
  ].join("\n");
}
