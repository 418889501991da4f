import { Argument } from "commander";
import { readServiceVariables } from "../../base/config/service-settings.ts";
import { UserError } from "../../base/errors.ts";
import { counted } from "../../base/figures.ts";
import { visible, visibleLine } from "../../base/visible.ts";
import { exportArchive, exportCsv } from "../../service/archive/export.ts";
import { type ArchivedPolicy, type Restored, restore } from "../../service/archive/restore.ts";
import { storedGrants } from "../../service/archive/stored-grants.ts";
import { describeTerms } from "../../service/grants/terms.ts";
import { withLog } from "../../store/record/spool-reader.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { keepHeapSmall } from "../small-heap.ts";

export const exportCommand = reportingCommand("export")
  .description("write the record, policy and grants to an archive, and print its path")
  .addArgument(new Argument("[format]", "csv writes only the decisions").choices(["csv"]))
  .action(async (format?: "csv") => {
    keepHeapSmall();
    const home = homeOf(exportCommand);
    const exported = await withLog(home, async (log) => {
      if (format) return exportCsv(home, log);
      return exportArchive(home, log, await storedGrants(home, readServiceVariables(home).TAPGATE_STORE));
    });
    report(exportCommand, exported, ({ path }) => path);
  });

export const restoreCommand = reportingCommand("restore")
  .description("load the record from an export")
  .argument("<archive>", "a .tar.gz made by `tapgate export`")
  .option("--force", "replace existing data, which is moved aside")
  .option("--with-policy", "also bring back the policy and grants, without asking")
  .action(async (archive: string, { force = false, withPolicy }: { force?: boolean; withPolicy?: boolean }) => {
    const home = homeOf(restoreCommand);
    const restored = await restore(home, archive, {
      force,
      redisUrl: readServiceVariables(home).TAPGATE_STORE,
      confirm: async (policy) => withPolicy ?? (process.stdin.isTTY ? askAbout(policy) : false),
    });
    report(restoreCommand, restored, summary);
  });

async function askAbout({ config, grants }: ArchivedPolicy): Promise<boolean> {
  const lines = grants.map((grant) =>
    visibleLine(`${describeTerms(grant)} in ${grant.project} on ${grant.machine}`, 999),
  );
  console.error(`The archive's policy:\n${visible(config.replaceAll("\r\n", "\n").replaceAll("\t", "  ").trim())}`);
  console.error(`\nIts grants:\n${lines.join("\n") || "none"}`);
  const { confirm, isCancel } = await import("@clack/prompts");
  const answer = await confirm({ message: "Bring these back too?", initialValue: false, output: process.stderr });
  if (isCancel(answer)) throw new UserError("Cancelled. Nothing was changed.");
  return answer;
}

function summary({ events, decisions, policy, keptIn }: Restored): string {
  return [
    `Restored ${counted(events, "event")}, with ${counted(decisions, "decision")}.`,
    policy
      ? `Restored the policy and ${counted(policy.grants, "grant")}.`
      : "The archive's policy and grants were left out; --with-policy brings them back.",
    policy?.masked && "Secrets in the policy were masked. Look for [masked] in config.json and put them back.",
    keptIn && `What was replaced is in ${keptIn}.`,
    "Other machines need new tokens from `tapgate machine`.",
  ]
    .filter(Boolean)
    .join("\n");
}
