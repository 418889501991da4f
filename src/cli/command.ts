import { Command } from "commander";
import { type Home, locateHome } from "../base/config/home.ts";

/** The home that `--home` names, wherever on the command line it stands. */
export function homeOf(command: Command): Home {
  return locateHome(command.optsWithGlobals<{ home?: string }>().home);
}

/** A command that reports something, and so takes `--json`. */
export function reportingCommand(name: string): Command {
  return new Command(name).option("--json", "print JSON");
}

export function report<Value>(command: Command, value: Value, asText: (value: Value) => string): void {
  console.log(command.optsWithGlobals<{ json?: boolean }>().json ? JSON.stringify(value) : asText(value));
}
