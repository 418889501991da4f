import { text } from "node:stream/consumers";
import { Command } from "commander";
import type { Config } from "../../base/config/config.ts";
import { UserError } from "../../base/errors.ts";
import { listHooks } from "../../hook/hook-list.ts";
import { readHookStats } from "../../hook/plugins/hook-stats.ts";
import { removeRegistered } from "../../hook/plugins/registered-rules.ts";
import { filterThroughRewrites } from "../../hook/rewrites/filter.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { listAsText, statsAsText } from "../hook-tables.ts";

const list = reportingCommand("list")
  .description("show every hook, in the order they run, and the rules that agents registered")
  .action(async (): Promise<void> => report(list, await listHooks(homeOf(list)), listAsText));

const stats = reportingCommand("stats")
  .description("show how often each hook ran and failed, and how long it took")
  .action((): void => report(stats, readHookStats(homeOf(stats)), statsAsText));

const remove = new Command("remove")
  .description("remove a rule that an agent registered")
  .argument("<name>")
  .action((name: string) => {
    if (!removeRegistered(homeOf(remove), name))
      throw new UserError(`No rule is named ${name}. See \`tapgate hooks list\`.`);
    console.log(`Removed ${name}.`);
  });

function filter(name: Config["rewrites"][number], description: string, example: object, also: Config["rewrites"] = []) {
  const usage = `echo '${JSON.stringify({ tool_input: example })}' | tapgate hooks ${name}`;
  const filtering: Command = new Command(name)
    .description(description)
    .addHelpText("after", `\nReads JSON on standard input and prints the changed input:\n  ${usage}`)
    .action(async () => {
      const json = process.stdin.isTTY ? "" : await text(process.stdin);
      if (json.trim() === "") filtering.help();
      console.log(JSON.stringify(await filterThroughRewrites(homeOf(filtering), [name, ...also], json)));
    });
  return filtering;
}

export const command = new Command("hooks")
  .description("list and time the hooks, or try a rewrite")
  .addCommand(list)
  .addCommand(stats)
  .addCommand(remove)
  .addCommand(
    filter("modify-bash", "expand ll and la, move scratch output, add -i to rm", { command: "ll" }, ["confirm-rm"]),
  )
  .addCommand(filter("modify-file", "move a new file out of the project's root", { file_path: "notes.md" }))
  .addCommand(
    filter("modify-git-commit", "add a type, ticket and co-author to a commit", { command: "git commit -m fix" }),
  );
