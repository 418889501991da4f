import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { InstallableAgent } from "../../agents/agent.ts";
import { userFolder } from "../../agents/settings-files.ts";
import { readCommandLine } from "./doctor/command-line.ts";
import type { Handler } from "./entries.ts";

/** For the user's own settings, once this machine's paths have replaced the `earlier` entries. */
export function sharingWarnings({ name, settings }: InstallableAgent, file: string, earlier: Handler[]): string[] {
  const above = dirname(userFolder(settings));
  const target = realpathSync(file);
  const isLinked = target !== join(realpathSync(above), relative(above, file));
  const foreign = earlier.map(({ command }) => readCommandLine(command).hook).find((hook) => !existsSync(hook));
  if (!isLinked && !foreign) return [];

  const sign = isLinked ? `is a link to ${target}` : `named a hook that this machine lacks (${foreign})`;
  return [
    `${file} ${sign}. If other machines share it, this one's paths will block every tool there. ` +
      `For entries that work on all, run \`tapgate install --host ${name} --portable\` on each.`,
  ];
}
