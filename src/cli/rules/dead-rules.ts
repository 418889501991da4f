import { insideClaudeRule, matchesWhole, readingsOf } from "../../policy/engine/patterns.ts";
import { isClaudeAllowAll } from "../../policy/engine/weigh.ts";
import type { Verdict } from "../../policy/verdict.ts";
import type { OwnerRule } from "./owner-rule.ts";
import { tryRules } from "./trial.ts";

const OTHER_TOOL = /^([A-Z]\w*\(.*\)|mcp__\S+|Read|Edit|Write|Glob|Grep|Task|Agent|Web(Fetch|Search))$/s;
const LONE_WILDCARD = /(^|\s)\*(?=\s|$)/g;

/** A rule for one of Claude Code's tools other than its shell. */
function namesOtherTool(pattern: string): boolean {
  return insideClaudeRule(pattern) === undefined && OTHER_TOOL.test(pattern.trim());
}

/** Why a rule can never take effect, as the end of a sentence. It is tried on the commands that it spells. */
export function whyDead({ list, pattern: written }: OwnerRule, soften: string[]): string | undefined {
  const [pattern = ""] = readingsOf(written);
  if (pattern.trim() === "") return "it is empty";
  if (namesOtherTool(pattern)) return "it names one of the agent's tools, and these rules are for shell commands";
  if (pattern.trim().startsWith("-")) return "it starts with a flag, and a pattern starts with the program or a *";
  if (list === "allow" && isClaudeAllowAll(pattern)) return "it would switch the gate off";

  const lists = list === "allow" ? { allow: [written] } : { deny: [written] };
  const verdicts = commandsSpelledBy(pattern).map((command) => tryRules(command, { ...lists, soften }));

  const has = ({ findings }: Verdict, wanted: string) => findings.some(({ rule }) => rule === wanted);
  if (verdicts.some((verdict) => has(verdict, "user-deny"))) return undefined;
  if (verdicts.some((verdict) => has(verdict, "user-allow") && verdict.decision === "allow")) return undefined;
  const unlifted = verdicts.find(({ findings }) => findings.some(({ words }) => words && matchesWhole(pattern, words)));
  if (unlifted) return `no pattern lifts this (${unlifted.reason.replace(/\.$/, "")})`;
  return "a pattern is one program and its words, without operators, redirects, $variables or wrappers such as timeout";
}

function commandsSpelledBy(pattern: string): string[] {
  const text = (insideClaudeRule(pattern) ?? pattern)
    .trim()
    .replace(/\/:\*$/, "/*")
    .replace(/:\*$/, " *");
  const samples = ["$1", "$1x"].map((filler) => text.replace(LONE_WILDCARD, filler));
  return [...new Set([...samples, ...samples.map((sample) => sample.replaceAll("*", "x"))])];
}
