import { Command } from "commander";
import { readProjectRules, revokeTrust, trust } from "../../base/config/project-rules.ts";
import { UserError } from "../../base/errors.ts";
import { visible } from "../../base/visible.ts";
import { patternOf } from "../../policy/engine/weigh.ts";
import { findProject } from "../../policy/facts/project.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";
import { homeOf } from "../command.ts";

export const command = new Command("trust")
  .description("let the allow rules in a project's .tapgate.json count, until that file changes")
  .argument("[dir]", "a folder in the project", ".")
  .option("--revoke", "stop trusting them")
  .action((dir: string, { revoke }: { revoke?: boolean }) => {
    const project = findProject(dir);
    if (project === undefined) throw new UserError(`${dir} is not a project. Run this inside one.`);
    if (revoke) {
      revokeTrust(homeOf(command), repositoryOf(project));
      console.log(`The allow rules of ${project} no longer count.`);
      return;
    }
    const rules = readProjectRules(project) ?? readProjectRules(repositoryOf(project).root);
    if (!rules) throw new UserError(`${project} has no .tapgate.json to trust.`);
    trust(homeOf(command), repositoryOf(project), rules);
    const patterns = rules.allow.map((rule) => `  ${JSON.stringify(patternOf(rule))}`);
    const allowed = patterns.length > 0 ? ["In this project it allows:", ...patterns].join("\n") : "It allows nothing.";
    console.log(visible(`Trusted ${rules.path} until it changes. ${allowed}`));
  });
