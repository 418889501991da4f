import type { ToolEvent } from "../../agents/agent.ts";
import { type Config, defaultConfig, loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { judgePowerShell } from "../../policy/engine/powershell.ts";
import type { Verdict } from "../../policy/verdict.ts";

/** Undefined means that the gate has no opinion on the call. Only a shell command loads the table of programs. */
export async function judge(
  call: ToolEvent,
  config: Config,
  home: Home,
  timeLeft?: () => number,
): Promise<Verdict | undefined> {
  const { tool, cwd, startDir } = call;
  switch (tool.kind) {
    case "shell": {
      const { createClassifier } = await import("../../policy/classify.ts");
      const { withRegisteredRules } = await import("../plugins/registered-rules.ts");
      const { readNote } = await import("../../wire/session-folder.ts");
      const startedAt = () => readNote(home, call.session)?.startedAt;
      const rules = withRegisteredRules(config, home);
      const classifier = createClassifier({ home, config: rules, startDir, startedAt, timeLeft });
      return classifier.command(tool.command, tool.cwd ?? cwd);
    }
    case "powershell":
      return judgePowerShell(tool.command);
    case "read":
    case "write": {
      const { judgeFileAccess } = await import("../../policy/classify-file.ts");
      return judgeFileAccess({ ...tool, home, cwd, startDir, operation: tool.kind });
    }
    default:
      return undefined;
  }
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
