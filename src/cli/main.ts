#!/usr/bin/env node
import { Command } from "commander";
import { UserError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";

/** Each file is loaded on demand, so that `check` does not pay for grammY or `serve` for the MCP SDK. */
const commands: Record<string, () => Promise<Record<string, Command>>> = {
  setup: () => import("./commands/install.ts"),
  serve: () => import("./commands/serve.ts"),
  status: () => import("./commands/status.ts"),
  install: () => import("./commands/install.ts"),
  uninstall: () => import("./commands/install.ts"),
  doctor: () => import("./commands/doctor.ts"),
  service: () => import("./commands/service.ts"),
  machine: () => import("./commands/machine.ts"),
  ask: () => import("./commands/ask.ts"),
  check: () => import("./commands/check.ts"),
  replay: () => import("./commands/replay.ts"),
  profile: () => import("./commands/profile.ts"),
  rules: () => import("./commands/rules.ts"),
  import: () => import("./commands/import.ts"),
  trust: () => import("./commands/trust.ts"),
  diff: () => import("./commands/diff.ts"),
  undo: () => import("./commands/undo.ts"),
  log: () => import("./commands/record.ts"),
  stats: () => import("./commands/record.ts"),
  export: () => import("./commands/archive.ts"),
  restore: () => import("./commands/archive.ts"),
  hooks: () => import("./commands/hooks.ts"),
  mcp: () => import("./commands/mcp.ts"),
};

const program = new Command("tapgate")
  .description("Saves your work before a coding agent changes it, and asks your phone about what cannot be undone.")
  .version(VERSION)
  .option("--home <dir>", "tapgate's folder (default: $TAPGATE_HOME or ~/.tapgate)")
  .configureHelp({ showGlobalOptions: true });

const [named = ""] = new Command().option("--home <dir>").parseOptions(process.argv.slice(2)).operands;
const wanted = Object.entries(commands).filter(([name]) => name === named || !Object.hasOwn(commands, named));
for (const [name, load] of wanted) {
  const command = Object.values(await load()).find((each) => each.name() === name);
  if (command) program.addCommand(command.configureHelp({ showGlobalOptions: true }));
}

try {
  await program.parseAsync();
} catch (error) {
  const folderIsGone = error instanceof Error && "syscall" in error && error.syscall === "uv_cwd";
  if (!folderIsGone && !(error instanceof UserError)) throw error;
  console.error(
    `tapgate: ${folderIsGone ? "The current folder no longer exists. Change to one that does." : error.message}`,
  );
  process.exit(1);
}
