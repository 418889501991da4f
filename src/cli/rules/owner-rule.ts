import { statSync } from "node:fs";
import { type Config, RULE_LISTS, type RuleLists } from "../../base/config/config.ts";
import { editConfig, type WrittenConfig } from "../../base/config/edit-config.ts";
import type { Home } from "../../base/config/home.ts";
import { type JsonPath, withoutValue, withValue } from "../../base/config/json-edit.ts";
import { isAbout } from "../../base/config/project-rules.ts";
import { UserError } from "../../base/errors.ts";
import { patternOf } from "../../policy/engine/weigh.ts";
import { findProject, realFolder } from "../../policy/facts/project.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";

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

/** The project that holds the folder given to `--project`. */
export function projectAt(dir: string): string {
  if (!statSync(realFolder(dir), { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${dir} is not a folder.`);
  const project = findProject(dir);
  if (project === undefined) throw new UserError(`${dir} is your home folder or holds it, so it is not a project.`);
  return repositoryOf(project).root;
}

export function addRules(home: Home, rules: OwnerRule[]): void {
  editConfig(home, (text, config) =>
    rules.reduce((edited, rule) => {
      const path = listPath(rule, config);
      const added = withValue(edited, [...path, -1], entryOf(rule));
      return rule.list === "allow" && rule.project ? withMarks(added, String(path[1]), config) : added;
    }, text),
  );
}

/** Ties a project's `allow` to the repository that lies there now. */
function withMarks(text: string, project: string, { projects = {} }: WrittenConfig): string {
  const folder = realFolder(project);
  const repository = repositoryOf(folder);
  const { allow = [], repository: marks } = projects[project] ?? {};
  if (allow.length > 0 && !isAbout(repository, folder, marks))
    throw new UserError(`The allow rules for ${project} were made for another repository there. Remove them first.`);
  return repository.marks.length > 0 ? withValue(text, ["projects", project, "repository"], repository.marks) : text;
}

/** Takes a pattern out of the allow, ask and deny lists, and returns the rules that were removed. */
export function removeRule(home: Home, wanted: Omit<OwnerRule, "list">): OwnerRule[] {
  const removed: OwnerRule[] = [];
  editConfig(home, (text, config) => {
    const rules = rulesIn(config);
    removed.push(...rules.filter((rule) => isSamePattern(rule, wanted)));
    // The last is removed first, so that the indexes of the others stay right.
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
