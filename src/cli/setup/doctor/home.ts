import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { closest } from "fastest-levenshtein";
import { quote } from "shell-quote";
import type { Config } from "../../../base/config/config.ts";
import { readEnvFile } from "../../../base/config/env-file.ts";
import type { Home } from "../../../base/config/home.ts";
import { isAbout, readProjectRules } from "../../../base/config/project-rules.ts";
import { SERVICE_VARIABLES } from "../../../base/config/service-settings.ts";
import { visibleLine } from "../../../base/visible.ts";
import { findProject, realFolder } from "../../../policy/facts/project.ts";
import { repositoryOf } from "../../../policy/facts/repository.ts";
import { whyDead } from "../../rules/dead-rules.ts";
import { type OwnerRule, rulesIn } from "../../rules/owner-rule.ts";
import { type Diagnosis, fail, ok, type Problem, warn } from "./diagnosis.ts";

const GROUP_AND_OTHERS = 0o077;

/** Rules that load and never take effect, in config.json and in the file of the project that holds `dir`. */
export function checkRules(home: Home, config: Config, dir: string): Problem[] {
  const dead = (rules: OwnerRule[], file: string) =>
    rules.flatMap((rule) => {
      const why = whyDead(rule, config.soften);
      const named = `The ${rule.list} rule "${visibleLine(rule.pattern, 120)}" in ${file}`;
      return why ? warn(`${named} can never match: ${visibleLine(why, 300)}.`, "Rewrite or remove it.") : [];
    });
  const project = findProject(dir);
  const projectFile = project === undefined ? undefined : readProjectRules(project);
  const misplaced = Object.keys(config.projects ?? {}).filter((key) => findProject(key) !== realFolder(key));
  const replaced = Object.entries(config.projects ?? {}).filter(
    ([key, { repository }]) => !isAbout(repositoryOf(realFolder(key)), realFolder(key), repository),
  );
  return [
    ...replaced.map(([key]) =>
      warn(
        `The allow rules for ${visibleLine(key, 300)} were made for a repository that is no longer there.`,
        'Remove them, or their "repository" key.',
      ),
    ),
    ...dead(rulesIn(config), home.config),
    ...(projectFile ? dead(rulesIn(projectFile), projectFile.path) : []),
    ...misplaced.map((key) =>
      warn(
        `The rules for ${visibleLine(key, 300)} never count: it is not the root of a project.`,
        "Name the git root.",
      ),
    ),
  ];
}

/** Settings that nothing reads. Other programs have TELEGRAM_ variables too, so those count only in our own file. */
export function checkVariableNames(home: Home): Problem[] {
  const inEnvironment = Object.keys(process.env)
    .filter((name) => /^TAPGATE_/i.test(name) && name !== "TAPGATE_HOME")
    .map((name) => ({ name, place: "In the environment" }));
  const inFile = readEnvFile(home.env).filter(({ name }) => /^(TAPGATE|TELEGRAM)_/i.test(name));
  return [...inEnvironment, ...inFile]
    .filter(({ name }) => !SERVICE_VARIABLES.includes(name))
    .map(({ name, place }) => {
      if (name === "TAPGATE_HOME") return warn(`${place}: ${name} has no effect there.`, "Set it in the environment.");
      const nearest = closest(name.toUpperCase(), [...SERVICE_VARIABLES, "TAPGATE_HOME"]);
      const fix = `Did you mean ${nearest}? The policy's settings are in config.json.`;
      return warn(`${place}: ${visibleLine(name, 80)} is not a setting of tapgate's.`, fix);
    });
}

export function checkFileModes(home: Home): Diagnosis[] {
  if (!existsSync(home.dir)) return [];
  const loose = [home.dir, ...readdirSync(home.dir).map((name) => join(home.dir, name))].filter((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && stats.mode & GROUP_AND_OTHERS;
  });
  if (loose.length === 0) return [ok(`Only you can open ${home.dir}.`)];
  const message = `Loose file modes give other users access to ${loose.join(", ")}.`;
  return [fail(message, `Run \`${quote(["chmod", "-R", "go-rwx", home.dir])}\`.`)];
}
