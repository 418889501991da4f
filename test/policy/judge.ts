import { type Config, defaultConfig } from "../../src/base/config/config.ts";
import { locateHome } from "../../src/base/config/home.ts";
import { createClassifier } from "../../src/policy/classify.ts";
import { judgeCommand } from "../../src/policy/engine/judge.ts";
import { machineFacts } from "../../src/policy/facts/machine-facts.ts";

/** Judges in a project that does not exist, so that paths count by their spelling, unless `cwd` names a real one. */
export function judge(command: string, settings: Partial<Config> & { cwd?: string; userHome?: string } = {}) {
  const { userHome = "/home/dev", cwd = `${userHome}/project`, ...rules } = settings;
  const home = locateHome(`${userHome}/.tapgate`);
  return createClassifier({ home, config: { ...defaultConfig(), ...rules }, startDir: cwd, userHome }).command(
    command,
    cwd,
  );
}

/** For testing the limits that are counted. On a busy machine, the deadline could come first. */
export function judgeWithoutDeadline(command: string, { cwd = "/home/dev/project", userHome = "/home/dev" } = {}) {
  const facts = machineFacts({ gateHome: `${userHome}/.tapgate`, userHome, project: cwd });
  return judgeCommand(command, cwd, { ...defaultConfig(), allowInProject: [] }, facts);
}
