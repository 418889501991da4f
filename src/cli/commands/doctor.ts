import { resolve } from "node:path";
import { visible } from "../../base/visible.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import type { Diagnosis } from "../setup/doctor/diagnosis.ts";
import { examine } from "../setup/doctor/doctor.ts";

export const command = reportingCommand("doctor")
  .description("prove that the hook fires and that approvals can reach you")
  .option("--project <dir>", "the project whose settings to check too", ".")
  .action(async ({ project }: { project: string }) => {
    const findings = await examine(homeOf(command), resolve(project));
    const ok = findings.every(({ status }) => status !== "fail");
    report(command, { ok, findings }, () => visible(findings.map(asText).join("\n")));
    if (!ok) process.exitCode = 1;
  });

function asText({ status, message, fix }: Diagnosis): string {
  return `${status.padEnd(6)}${message}${fix ? `\n      ${fix}` : ""}`;
}
