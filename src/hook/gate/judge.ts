import type { CallEvent, Tool, ToolEvent } from "../../agents/agent.ts";
import { type Config, defaultConfig, loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { createClassifier } from "../../policy/classify.ts";
import { judgeFileAccess } from "../../policy/classify-file.ts";
import { judgePowerShell } from "../../policy/engine/powershell.ts";
import { currentBranch, findCheckout, worktreesOf } from "../../policy/facts/project.ts";
import type { Verdict } from "../../policy/verdict.ts";
import { sessionWork } from "../../undo/owners-work.ts";
import { isSentFile } from "../../wire/courier/sent-files.ts";
import { readNote } from "../../wire/session-folder.ts";
import { PROBE_SESSION } from "../../wire/spool.ts";
import { withRegisteredRules } from "../plugins/registered-rules.ts";
import type { Surroundings } from "./surroundings.ts";

const SENT_FILE: Verdict = {
  decision: "allow",
  rule: "sent-file",
  risk: "low",
  reason: "The owner sent this file.",
  findings: [],
  subjects: [],
};

/** Undefined means that the gate has no opinion on the call. */
export async function judge(
  call: CallEvent,
  config: Config,
  home: Home,
  timeLeft?: () => number,
): Promise<Verdict | undefined> {
  const { tool, cwd, startDir } = call;
  function judgeCommand(command: string, folder: string): Verdict {
    const work = sessionWork(home, call.session);
    const rules = withRegisteredRules(config, home);
    const running = { id: call.session, agent: () => readNote(home, call.session)?.agent?.pid };
    const classifier = createClassifier({ running, home, config: rules, startDir, work, timeLeft });
    return classifier.command(command, folder, "unsandboxed" in tool && tool.unsandboxed);
  }

  switch (tool.kind) {
    case "shell":
      return judgeCommand(tool.command, tool.cwd ?? cwd);
    case "powershell":
      return judgePowerShell(tool.command);
    case "read":
    case "write": {
      if (readsSentFile(tool, home)) return SENT_FILE;
      return judgeFileAccess({ ...tool, home, cwd, startDir, operation: tool.kind });
    }
    default:
      return tool.removesWorktree && judgeCommand(...worktreeRemoval(cwd, tool.removesWorktree.force));
  }
}

/** The command that does the same, and its folder. A session that has left its worktree does not say where that is. */
function worktreeRemoval(cwd: string, force: boolean): [command: string, folder: string] {
  const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  const worktree = findCheckout(cwd);
  const [main] = worktree ? worktreesOf(worktree) : [];
  const remove = `git worktree remove${force ? " --force" : ""}`;
  if (!worktree || !main || main === worktree) return [`${remove} "$WORKTREE"`, cwd];
  const branch = currentBranch(worktree);
  const andBranch = branch ? ` && git branch ${force ? "-D" : "-d"} ${quoted(branch)}` : "";
  return [`${remove} ${quoted(worktree)}${andBranch}`, main];
}

/** Undefined for a call that only reads, which loads nothing more. */
export async function savingFor(call: CallEvent, verdict: Verdict | undefined, surroundings: Surroundings) {
  const { kind } = call.tool;
  const hasEffects = kind === "write" || kind === "powershell" || verdict?.findings.some(({ effects }) => effects);
  if (!hasEffects || call.session === PROBE_SESSION) return undefined;
  return new (await import("./saving.ts")).Saving(call, verdict, surroundings);
}

/** It lies outside the project, where the agent itself would ask. */
function readsSentFile(tool: Tool, home: Home): boolean {
  if (tool.kind !== "read" || tool.uploads || tool.lists || tool.paths.length === 0) return false;
  return tool.paths.every((path) => isSentFile(home, path));
}

/** A broken config must not stop the agent from using its other tools, and the file guards need none. */
export async function configFor(call: ToolEvent, home: Home): Promise<Config> {
  try {
    return loadConfig(home);
  } catch (error) {
    const fallback = defaultConfig();
    if ("command" in call.tool || (await judge(call, fallback, home))?.decision === "ask") throw error;
    return fallback;
  }
}
