import { lstatSync } from "node:fs";
import { tmpdir } from "node:os";
import type { Config } from "../../base/config/config.ts";
import { currentBranch } from "../../policy/facts/project.ts";
import { type HookContext, HookEvent, HookPriority, type HookResult } from "../plugins/events.ts";
import type { HookRegistry } from "../plugins/registry.ts";
import { confirmRm } from "./confirm-rm.ts";
import { modifyBash } from "./modify-bash.ts";
import { modifyFile } from "./modify-file.ts";
import { modifyGitCommit } from "./modify-git-commit.ts";
import type { Rewrite } from "./rewrite.ts";

const SOURCE = "config";

const REWRITES: Record<Config["rewrites"][number], { event: HookEvent; fields: string[]; rewrite: Rewrite }> = {
  "modify-bash": { event: HookEvent.PreCommand, fields: ["command"], rewrite: modifyBash },
  "confirm-rm": { event: HookEvent.PreCommand, fields: ["command"], rewrite: confirmRm },
  "modify-git-commit": { event: HookEvent.PreCommand, fields: ["command"], rewrite: modifyGitCommit },
  "modify-file": { event: HookEvent.PreWrite, fields: ["file_path", "filePath", "path"], rewrite: modifyFile },
};

interface RewriteOptions {
  registry: HookRegistry;
  config: Pick<Config, "rewrites" | "commit" | "folders">;
  project: string | undefined;
  /** Where a call that names no folder runs. */
  cwd: string;
}

/** Registers the rewrites that the config names. */
export function registerRewrites({ registry, config, project, cwd: usualCwd }: RewriteOptions): void {
  for (const name of new Set(config.rewrites)) {
    const { event, fields, rewrite } = REWRITES[name];
    const handler = ({ tool, command }: HookContext): HookResult => {
      const field = fields.find((each) => tool && each in tool.parameters) ?? "";
      const original = tool?.parameters[field];
      if (!tool || typeof original !== "string" || !isRewritable(tool)) return { success: true };
      const cwd = command?.cwd ?? usualCwd;
      const branch = () => currentBranch(cwd);
      const { text, notes } = rewrite(original, { ...config, cwd, project, tempFolder: tmpdir(), branch, exists });
      return {
        success: true,
        updatedInput: text === original ? undefined : { [field]: text },
        additionalContext: notes.length > 0 ? `tapgate (${name}): ${notes.join(" ")}` : undefined,
      };
    };
    // Before plugins of normal priority, so that they see the call as it will run.
    registry.register(event, handler, HookPriority.High, { name, source: SOURCE });
  }
}

/** PowerShell is not bash, and an edit is for a file that the agent believes to be there. */
function isRewritable({ name, parameters }: NonNullable<HookContext["tool"]>): boolean {
  return !/powershell|edit|replace/i.test(name) && !("old_string" in parameters);
}

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true; // What cannot be looked at is left alone.
  }
}
