import { confirm, log } from "@clack/prompts";
import { loadConfig } from "../../../base/config/config.ts";
import type { Home } from "../../../base/config/home.ts";
import { UserError } from "../../../base/errors.ts";
import { describePlan, type ImportPlan, planImport } from "../../rules/claude-import.ts";
import { addRules } from "../../rules/edit-rules.ts";
import { answered } from "./answered.ts";

/** Setup can be started anywhere, so it reads no project's settings. */
export async function offerImport(home: Home): Promise<void> {
  const plan = planOrWarn(home);
  if (plan && plan.rules.length > 0) {
    log.message(describePlan(plan));
    if (await answered(confirm({ message: "Take these rules over from Claude Code?" }))) addRules(home, plan.rules);
  }
  log.info("To take over what you have allowed in a project, run `tapgate import` there.");
}

function planOrWarn(home: Home): ImportPlan | undefined {
  try {
    return planImport(loadConfig(home));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    log.warn(error.message);
    return undefined;
  }
}
