import { text } from "node:stream/consumers";
import { Command } from "commander";
import type { Config } from "../../base/config/config.ts";
import { UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import { type HookList, listHooks } from "../../hook/hook-list.ts";
import { type HookTotals, readHookStats } from "../../hook/plugins/hook-stats.ts";
import { removeRegistered } from "../../hook/plugins/registered-rules.ts";
import { filterThroughRewrites } from "../../hook/rewrites/filter.ts";
import { homeOf, report, reportingCommand } from "../command.ts";

const MAX_CELL_LENGTH = 300;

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

function listAsText({ hooks, registered }: HookList): string {
  const hookRows = hooks.map(({ event, name, source, priority }) => [event, name, source, priority]);
  const ruleRows = registered.map(({ name, action, priority, pattern }) => [name, action, priority, pattern]);
  return [
    table(["Event", "Hook", "Source", "Priority"], hookRows),
    ruleRows.length > 0 ? table(["Agent's rule", "Action", "Priority", "Pattern"], ruleRows) : [],
  ]
    .flat()
    .join("\n\n");
}

function statsAsText(hooks: HookTotals[]): string {
  if (hooks.length === 0) return "No hook has run yet.";
  const rows = hooks.map((hook) => [
    ...[hook.event, hook.name, hook.source, String(hook.executions), String(hook.failures)],
    ...[hook.averageTime, hook.longestTime].map((ms) => ms.toFixed(1)),
  ]);
  return table(["Event", "Hook", "Source", "Runs", "Failed", "Mean ms", "Longest ms"], rows);
}

/** Agents and plugins choose these names and patterns, so none may steer the terminal. */
function table(heads: string[], rows: string[][]): string {
  const lines = [heads, ...rows].map((cells) => cells.map((cell) => visibleLine(cell, MAX_CELL_LENGTH)));
  const widths = heads.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const pad = (cell: string, column: number) => cell.padEnd(widths[column] ?? 0);
  return lines.map((cells) => cells.map(pad).join("  ").trimEnd()).join("\n");
}
