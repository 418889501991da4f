import type { Command } from "commander";
import { loadConfig, RULE_LISTS } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { isTrusted, readProjectRules } from "../../base/config/project-rules.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { counted } from "../../base/figures.ts";
import { visible, visibleLine } from "../../base/visible.ts";
import { listRegistered, removeRegistered } from "../../hook/plugins/registered-rules.ts";
import { findProject, realFolder } from "../../policy/facts/project.ts";
import { repositoryOf } from "../../policy/facts/repository.ts";
import { serviceClient } from "../../wire/client.ts";
import type { ListedGrant } from "../../wire/protocol.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { whyDead } from "../rules/dead-rules.ts";
import { describeRule, describeRules } from "../rules/describe.ts";
import { addRules, type ListName, type OwnerRule, projectAt, removeRule, rulesIn } from "../rules/owner-rule.ts";

/** The end of an id is its random part. */
const SHORT_ID_LENGTH = 6;
const PATTERN_HELP = "in quotes, such as 'docker compose up *'";
const EFFECTS: Record<ListName, string> = { allow: "run without asking", ask: "always ask", deny: "be blocked" };

export const command: Command = reportingCommand("rules")
  .description("show your allow, ask and deny rules and your grants, or change them")
  .action(async () => report(command, await gather(homeOf(command)), describe));

for (const list of RULE_LISTS) {
  const add = command
    .command(list)
    .description(`let the commands that match a pattern ${EFFECTS[list]}`)
    .argument("<pattern>", PATTERN_HELP)
    .option("--project <dir>", "only in this project");
  if (list !== "allow") add.option("--reason <text>", "shown with the verdict");
  add.action((pattern: string, { project, reason }: { project?: string; reason?: string }) => {
    const home = homeOf(command);
    const rule: OwnerRule = { list, pattern: pattern.trim(), reason, project: project && projectAt(project) };
    const why = whyDead(rule, loadConfig(home).soften);
    if (why) throw new UserError(visible(`That rule would never take effect: ${why}.`));
    const replaced = removeRule(home, rule).filter((each) => each.list !== list);
    addRules(home, [rule]);
    const moved = replaced.map((each) => `It is no longer under ${each.list}.`);
    report(command, { added: rule, replaced }, () => [`Added. ${describeRules([rule])}`, ...moved].join("\n"));
  });
}

command
  .command("remove")
  .description("take a pattern out of your rules")
  .argument("<pattern>", PATTERN_HELP)
  .option("--project <dir>", "from this project's rules")
  .action((pattern: string, { project }: { project?: string }) => {
    const home = homeOf(command);
    // The folder may be gone, and its rules must still be removable.
    const places =
      project === undefined
        ? [undefined]
        : new Set([realFolder(project), ...repositoryOf(findProject(project) ?? "/").checkouts]);
    const removed = [...places].flatMap((place) => removeRule(home, { pattern, project: place }));
    if (removed.length === 0) {
      throw new UserError("There is no such rule. `tapgate rules` lists them; one for a project needs --project.");
    }
    report(command, { removed }, () => `Removed. ${describeRules(removed)}`);
  });

command
  .command("revoke")
  .description("revoke a grant, or a rule that an agent registered")
  .argument("<id>", "as `tapgate rules` shows it")
  .action(async (id: string) => {
    const revoked = await revoke(homeOf(command), id);
    report(command, { revoked }, () => `Revoked: ${visibleLine(revoked, 300)}`);
  });

async function revoke(home: Home, id: string): Promise<string> {
  if (listRegistered(home).some(({ name }) => name === id) && removeRegistered(home, id)) return id;
  const [grant, other] = (await grantsOf(home)).filter((each) => each.id === id || shortId(each) === id);
  if (!grant) throw new UserError(`No grant has the id ${visibleLine(id, 40)}. \`tapgate rules\` lists them.`);
  if (other) throw new UserError("Two grants have that id. `tapgate rules --json` gives the whole ids.");
  await serviceClient(home).revokeGrant(grant.id);
  return grant.allows;
}

async function grantsOf(home: Home): Promise<ListedGrant[]> {
  const client = serviceClient(home);
  if (client.isRemote) throw new UserError("Grants are kept on the machine that runs the service. Run this there.");
  return client.grants();
}

async function gather(home: Home) {
  const config = loadConfig(home);
  const project = findProject(".");
  const repository = project && repositoryOf(project);
  const file = repository && (readProjectRules(project) ?? readProjectRules(repository.root));
  const granted = await grantsOf(home).then(
    (grants) => ({ grants, grantsProblem: undefined }),
    (error: unknown) => ({ grants: undefined, grantsProblem: messageOf(error) }),
  );
  return {
    profile: config.profile,
    rules: rulesIn(config),
    projectFile:
      repository && file
        ? { path: file.path, trusted: isTrusted(home, repository, file), rules: rulesIn(file) }
        : undefined,
    registered: listRegistered(home),
    ...granted,
  };
}

function describe({
  profile,
  rules,
  projectFile,
  registered,
  grants,
  grantsProblem,
}: Awaited<ReturnType<typeof gather>>): string {
  const section = (heading: string, lines: string[] = []) => lines.length > 0 && [heading, ...lines].join("\n");
  const trust = projectFile?.trusted ? "" : ", whose allow rules count only after `tapgate trust`";
  const byAgents = registered.map(({ name, action, pattern }) => `  ${name}  ${action}s ${visibleLine(pattern, 300)}`);
  const sections = [
    `The profile is ${profile}.`,
    describeRules(rules) || "You have no rules. Add one with `tapgate rules allow PATTERN`, or `tapgate import`.",
    section(visible(`From ${projectFile?.path}${trust}:`), projectFile?.rules.map(describeRule)),
    section("Registered by agents:", byAgents),
    section("Grants:", grants?.map(describeGrant)),
    grantsProblem && `Grants are not shown. ${grantsProblem}`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

function describeGrant(grant: ListedGrant): string {
  const { allows, project, machine, session, uses } = grant;
  const scope = `${session ? "for one session" : "always"} in ${project} on ${machine}, ${counted(uses, "use")}`;
  return `  ${shortId(grant)}  ${visibleLine(allows, 300)}\n${" ".repeat(SHORT_ID_LENGTH + 4)}${visibleLine(scope, 400)}`;
}

function shortId({ id }: ListedGrant): string {
  return id.slice(-SHORT_ID_LENGTH);
}
