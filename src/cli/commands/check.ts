import { Option } from "commander";
import { loadConfig, PROFILES, type Profile } from "../../base/config/config.ts";
import { UserError } from "../../base/errors.ts";
import { visible, visibleLine } from "../../base/visible.ts";
import { withRegisteredRules } from "../../hook/plugins/registered-rules.ts";
import { createClassifier } from "../../policy/classify.ts";
import { type Verdict, withoutEffects } from "../../policy/verdict.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { jsonLines, readPastCommand } from "../replay/history.ts";

type Judge = (text: string, cwd: string) => Verdict;

export const command = reportingCommand("check")
  .description("show how a command would be judged, and why; nothing is run or asked")
  .argument(
    "[command]",
    'the shell command, in quotes; without it, --json reads lines of {"command", "cwd"} from stdin',
  )
  .addOption(new Option("--profile <name>", "judge by this profile instead of the configured one").choices(PROFILES))
  .action(async (text: string | undefined, { json, profile }: { json?: boolean; profile?: Profile }) => {
    const home = homeOf(command);
    const config = { ...withRegisteredRules(loadConfig(home), home), ...(profile && { profile }) };
    const judge: Judge = (text, cwd) => createClassifier({ home, config, startDir: cwd }).command(text, cwd);

    if (text !== undefined) report(command, withoutEffects(judge(text, process.cwd())), describe);
    else if (json) for await (const line of jsonLines(process.stdin)) console.log(JSON.stringify(answer(line, judge)));
    else throw new UserError("Give the command in quotes, as in: tapgate check 'git push'");
  });

/** Every line gets an answer, so that the answers stay in step with the questions. */
function answer(line: unknown, judge: Judge): Pick<Verdict, "decision" | "rule" | "reason"> {
  try {
    const asked = readPastCommand(line);
    if (!asked) throw new UserError('The line is not JSON of the form {"command": "…", "cwd": "…"}.');
    const { decision, rule, reason } = judge(asked.command, asked.cwd);
    return { decision, rule, reason };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { decision: "deny", rule: "bad-input", reason: error.message };
  }
}

function describe({ decision, risk, reason, findings }: Verdict): string {
  const parts = findings.flatMap((finding) => [
    `  ${finding.decision.padEnd(5)}  ${visibleLine(finding.text, 100)}`,
    `         ${finding.rule}: ${visible(finding.reason)}`,
  ]);
  return [`${decision} (${risk} risk): ${visible(reason)}`, "", ...parts].join("\n").trimEnd();
}
