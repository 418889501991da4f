import type { RuleLists } from "../../base/config/config.ts";
import { editConfig, type WrittenConfig } from "../../base/config/edit-config.ts";
import type { Home } from "../../base/config/home.ts";
import { type JsonPath, withoutValue, withValue } from "../../base/config/json-edit.ts";
import { realFolder } from "../../policy/facts/project.ts";
import { isSamePattern, type OwnerRule, rulesIn } from "./rule.ts";

export function addRules(home: Home, rules: OwnerRule[]): void {
  editConfig(home, (text, config) =>
    rules.reduce((edited, rule) => withValue(edited, [...listPath(rule, config), -1], entryOf(rule)), text),
  );
}

/** Takes a pattern out of every list of its place, and returns the rules that it was. */
export function removeRule(home: Home, wanted: Omit<OwnerRule, "list">): OwnerRule[] {
  const removed: OwnerRule[] = [];
  editConfig(home, (text, config) => {
    const rules = rulesIn(config);
    removed.push(...rules.filter((rule) => isSamePattern(rule, wanted)));
    // From the last, so that the earlier ones keep their places.
    return removed.reduceRight((edited, rule) => {
      const siblings = rules.filter(({ list, project }) => list === rule.list && project === rule.project);
      const scope = rule.project === undefined ? [] : ["projects", rule.project];
      return withoutValue(edited, [...scope, rule.list, siblings.indexOf(rule)]);
    }, text);
  });
  return removed;
}

/** A project that the file already has, under whatever spelling, keeps that one entry. */
function listPath({ list, project }: OwnerRule, { projects = {} }: WrittenConfig): JsonPath {
  if (project === undefined) return [list];
  return ["projects", Object.keys(projects).find((dir) => realFolder(dir) === realFolder(project)) ?? project, list];
}

function entryOf({ pattern, reason }: OwnerRule): NonNullable<RuleLists["allow"]>[number] {
  return reason === undefined ? pattern : { pattern, reason };
}
