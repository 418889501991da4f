import { join } from "node:path";
import { claude } from "../../agents/claude/claude.ts";
import { listAt, readSettings, settingsFile } from "../../agents/settings-files.ts";
import { type Config, RULE_LISTS } from "../../base/config/config.ts";
import { UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import { insideClaudeRule, readingsOf } from "../../policy/engine/patterns.ts";
import { allowsAnything } from "../../policy/engine/wide-rules.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";
import { maskWithoutValues } from "../../policy/secrets/mask.ts";
import { whyDead } from "./dead-rules.ts";
import { describeRules } from "./describe.ts";
import { isSamePattern, type OwnerRule, rulesIn } from "./owner-rule.ts";

export interface ImportPlan {
  /** The settings files that have any entries. */
  files: string[];
  rules: OwnerRule[];
  leftOut: (OwnerRule & { why: string })[];
  /** Entries that config.json has already. */
  present: number;
  /** Entries for Claude Code's other tools, which it goes on deciding. */
  otherTools: number;
}

/** A project, and the folder in it where Claude Code is started. */
interface ImportedProject {
  root: string;
  dir: string;
}

/** What would be taken from the owner's own settings for Claude Code, and from a project's. */
export function planImport(config: Config, project?: ImportedProject): ImportPlan {
  const plan: ImportPlan = { files: [], rules: [], leftOut: [], present: 0, otherTools: 0 };
  const existing = rulesIn(config);
  const seen: OwnerRule[] = [];
  for (const [file, root] of settingsFiles(project)) {
    const entries = entriesIn(file, root);
    if (entries.length > 0) plan.files.push(file);
    for (const rule of entries) {
      const isSame = (other: OwnerRule) => other.list === rule.list && isSamePattern(other, rule);
      if (seen.some(isSame)) continue;
      seen.push(rule);
      if (!readingsOf(rule.pattern).some((each) => insideClaudeRule(each) !== undefined)) plan.otherTools++;
      else if (existing.some(isSame)) plan.present++;
      else {
        const why = whyLeftOut(rule, config);
        if (why) plan.leftOut.push({ ...rule, pattern: maskWithoutValues(rule.pattern), why });
        else plan.rules.push(rule);
      }
    }
  }
  return plan;
}

export function describePlan({ files, rules, leftOut, present, otherTools }: ImportPlan): string {
  if (files.length === 0) return "Claude Code's settings have no allow, ask or deny entries here.";
  const reasons = leftOut.map(
    ({ list, pattern, why }) => `  ${list}  ${visibleLine(pattern, 120)}: ${visibleLine(why, 300)}.`,
  );
  const sections = [
    ["From:", ...files.map((file) => `  ${visibleLine(file, 300)}`)].join("\n"),
    rules.length > 0 ? describeRules(rules) : "There is nothing new to take.",
    leftOut.length > 0 && ["Left out:", ...reasons].join("\n"),
    present > 0 && `Already in config.json: ${present}.`,
    otherTools > 0 && `Entries for other tools than the shell, which stay with Claude Code: ${otherTools}.`,
    rules.some(({ list }) => list === "ask") &&
      "Afterwards, remove the ask entries from Claude Code's settings, or it also prompts at the terminal.",
  ];
  return sections.filter(Boolean).join("\n\n");
}

/** Each file with the project that its entries are for. */
function settingsFiles(project?: ImportedProject): Map<string, string | undefined> {
  const { settings } = claude;
  const names = [settings.projectFile, ...(settings.otherFiles?.project ?? [])];
  const inProject = project ? [project.root, project.dir].flatMap((dir) => names.map((name) => join(dir, name))) : [];
  const root = project && repositoryOf(project.root).root;
  return new Map([[settingsFile(settings), undefined], ...inProject.map((file) => [file, root] as const)]);
}

function entriesIn(file: string, project: string | undefined): OwnerRule[] {
  const { value, fault } = readSettings(claude.settings, file);
  if (fault && !/^a (comment|trailing comma)/.test(fault))
    throw new UserError(`${file} has ${fault}. Nothing was imported.`);
  return RULE_LISTS.flatMap((list) =>
    listAt(value, ["permissions", list]).map((entry) => ({ list, pattern: String(entry), project })),
  );
}

function whyLeftOut(rule: OwnerRule, { soften }: Config): string | undefined {
  if (maskWithoutValues(rule.pattern) !== rule.pattern && rule.list === "allow") return "it seems to hold a secret";
  if (rule.list === "allow" && readingsOf(rule.pattern).some(allowsAnything)) return "it allows anything at all";
  return whyDead(rule, soften);
}
