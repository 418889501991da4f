import { text } from "node:stream/consumers";
import { Command } from "commander";
import * as z from "zod/mini";
import { type Config, loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { parseJsonText } from "../../base/config/json-file.ts";
import { UserError } from "../../base/errors.ts";
import { visibleLine } from "../../base/visible.ts";
import { type HookList, listHooks } from "../../hook/hook-list.ts";
import { HookEvent } from "../../hook/plugins/events.ts";
import { fire } from "../../hook/plugins/fire.ts";
import { removeRegistered } from "../../hook/plugins/registered-rules.ts";
import { createHookRegistry } from "../../hook/plugins/registry.ts";
import { registerRewrites } from "../../hook/rewrites/register.ts";
import { findProject } from "../../policy/facts/project.ts";
import type { HookTotals } from "../../wire/protocol.ts";
import { homeOf, report, reportingCommand } from "../command.ts";
import { readHookStats } from "../hook-stats.ts";

const MAX_CELL_LENGTH = 300;

const list = reportingCommand("list")
  .description("show every hook, in the order they run, and the rules that agents registered")
  .action(async (): Promise<void> => report(list, await listHooks(homeOf(list)), listAsText));

const stats = reportingCommand("stats")
  .description("show how often each hook ran and failed, and how long it took")
  .action(async (): Promise<void> => report(stats, await readHookStats(homeOf(stats)), statsAsText));

const remove = new Command("remove")
  .description("remove a rule that an agent registered")
  .argument("<name>")
  .action((name: string) => {
    if (!removeRegistered(homeOf(remove), name))
      throw new UserError(`No rule is named ${name}. See \`tapgate hooks list\`.`);
    console.log(`Removed ${name}.`);
  });

function filterCommand(
  name: Config["rewrites"][number],
  description: string,
  example: object,
  also: Config["rewrites"] = [],
) {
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
  .description("list and time the gate's steps, rewrites and plugins, or try a rewrite")
  .addCommand(list)
  .addCommand(stats)
  .addCommand(remove)
  .addCommand(
    filterCommand("modify-bash", "expand ll and la, move scratch output, add -i to rm", { command: "ll" }, [
      "confirm-rm",
    ]),
  )
  .addCommand(filterCommand("modify-file", "move a new file out of the project's root", { file_path: "notes.md" }))
  .addCommand(
    filterCommand("modify-git-commit", "add a type, ticket and co-author to a commit", {
      command: "git commit -m fix",
    }),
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

const payloadSchema = z.object({
  tool_input: z.record(z.string(), z.unknown()),
  tool_name: z._default(z.string(), ""),
  cwd: z.optional(z.string()),
});

/** Runs a tool's input, given as JSON, through the named rewrites alone. The config gives only their settings. */
async function filterThroughRewrites(home: Home, rewrites: Config["rewrites"], json: string) {
  const { tool_input, tool_name, cwd = process.cwd() } = parseJsonText("Standard input", json, payloadSchema);
  const registry = createHookRegistry();
  const config = { ...loadConfig(home), rewrites };
  registerRewrites({ registry, config, project: findProject(cwd), cwd });

  const tool = { name: tool_name, parameters: tool_input };
  const { context, refusal, notes = "" } = await fire(registry, [HookEvent.PreCommand, HookEvent.PreWrite], { tool });
  if (refusal) throw new UserError(refusal.message);
  return { tool_input: context.tool?.parameters, modification_notes: notes };
}
