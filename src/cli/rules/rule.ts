import { type Config, RULE_LISTS, type RuleLists } from "../../base/config/config.ts";
import { patternOf } from "../../policy/engine/weigh.ts";
import { realFolder } from "../../policy/facts/project.ts";

export type ListName = (typeof RULE_LISTS)[number];

/** One of the owner's patterns. */
export interface OwnerRule {
  list: ListName;
  pattern: string;
  reason?: string;
  /** The one project in which it counts, as config.json spells it. */
  project?: string;
}

/** Those that count everywhere come first. */
export function rulesIn(config: RuleLists & Pick<Config, "projects">): OwnerRule[] {
  const scopes = [[undefined, config] as const, ...Object.entries(config.projects ?? {})];
  return scopes.flatMap(([project, lists]) =>
    RULE_LISTS.flatMap((list) =>
      (lists[list] ?? []).map((entry) => {
        const reason = typeof entry === "string" ? undefined : entry.reason;
        return { list, pattern: patternOf(entry), reason, project };
      }),
    ),
  );
}

/** Both are the same pattern for the same place, in whichever list. */
export function isSamePattern(a: Omit<OwnerRule, "list">, b: Omit<OwnerRule, "list">): boolean {
  const placeOf = ({ project }: Omit<OwnerRule, "list">) => project && realFolder(project);
  return a.pattern === b.pattern && placeOf(a) === placeOf(b);
}
