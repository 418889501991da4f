import { confirm } from "@clack/prompts";
import { loadConfig } from "../../base/config/config.ts";
import { counted } from "../../base/figures.ts";
import { findProject, realFolder } from "../../policy/facts/project.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { describePlan, planImport } from "../rules/claude-import.ts";
import { addRules, projectAt } from "../rules/owner-rule.ts";

export const command = reportingCommand("import")
  .description("take over the allow, ask and deny lists of Claude Code's settings")
  .option("--project <dir>", "the project whose settings are read besides your own (default: the current one)")
  .option("--yes", "write them without asking")
  .action(async ({ project: dir, yes, json }: { project?: string; yes?: boolean; json?: boolean }) => {
    const home = homeOf(command);
    const root = dir === undefined ? findProject(".") : projectAt(dir);
    const plan = planImport(loadConfig(home), root === undefined ? undefined : { root, dir: realFolder(dir ?? ".") });
    if (!json) console.log(describePlan(plan));
    if (!json && plan.rules.length === 0) return;

    const rules = counted(plan.rules.length, "rule");
    const written = plan.rules.length > 0 && (yes ?? (await isConfirmed(`Add ${rules} to ${home.config}?`, json)));
    if (written) addRules(home, plan.rules);
    report(command, { ...plan, written }, () =>
      written ? `\nAdded ${rules} to ${home.config}.` : "\nNothing was written. With --yes, it is.",
    );
  });

async function isConfirmed(message: string, json?: boolean): Promise<boolean> {
  // With --json the rules have not been shown yet.
  return !json && process.stdin.isTTY === true && (await confirm({ message, initialValue: false })) === true;
}
