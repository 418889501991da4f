import { fixedWordsOf } from "../../policy/engine/patterns.ts";
import { findProgram } from "../../policy/programs/index.ts";
import { tryRules } from "./trial.ts";

/** Worst first. */
const HARMS = ["force-push", "publish", "destroy", "send-data"];

/** A harmful command that an open-ended `allow` pattern would let run, from its program's own examples. */
export function harmAllowedBy(pattern: string): string | undefined {
  const examples = pattern.includes("*") ? (findProgram(fixedWordsOf(pattern)[0] ?? "")?.asks ?? []) : [];
  const allowed = examples.filter((command) => tryRules(command, { allow: [pattern] }).decision === "allow");
  const judged = allowed.map((command) => ({ command, rule: tryRules(command, {}).rule }));
  return HARMS.flatMap((harm) => judged.filter(({ rule }) => rule === harm))[0]?.command;
}
