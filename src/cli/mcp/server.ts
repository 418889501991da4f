import { resolve } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import * as z from "zod/mini";
import { loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";
import { newId } from "../../base/ids.ts";
import { VERSION } from "../../base/version.ts";
import { requestApproval } from "../../hook/direct.ts";
import { Recorder } from "../../hook/gate/record.ts";
import { listHooks } from "../../hook/hook-list.ts";
import { registeredRuleSchema, storeRegistered, withRegisteredRules } from "../../hook/plugins/registered-rules.ts";
import { createClassifier } from "../../policy/classify.ts";
import { projectMask } from "../../policy/facts/project-mask.ts";
import { HEARTBEAT_MS } from "../../wire/protocol.ts";
import { readHookStats } from "../hook-stats.ts";
import { ApprovalWaits } from "./approval-waits.ts";

const READS_ONLY = { readOnlyHint: true };

const text = (description: string) => z.string().check(z.regex(/\S/, "must not be empty"), z.describe(description));

function result(value: Record<string, unknown>) {
  return { content: [{ type: "text" as const, text: JSON.stringify(value) }], structuredContent: value };
}

/** The agent is the caller, so no tool here may loosen the policy or decide a request. */
export function createMcpServer(home: Home): McpServer {
  const server = new McpServer({ name: "tapgate", version: VERSION });
  const waits = new ApprovalWaits();
  server.server.onclose = () => waits.close();

  server.registerTool(
    "request_approval",
    {
      description:
        "Ask the owner, on their phone, for a yes before you do something, and wait for the answer. Go ahead only " +
        "if `approved` is true: an error, a timeout or no result is not a yes. If `pending` is true, call again with " +
        "the same `action` to keep waiting. Shell commands need no such call: they are checked when you run them.",
      inputSchema: { action: text("Exactly what you want to do"), description: z.optional(text("Why")) },
    },
    async ({ action, description }, { signal, _meta, sendNotification }) => {
      // Clients that ask for progress can keep waiting past their usual timeout.
      const progressToken = _meta?.progressToken;
      let progress = 0;
      const heartbeat = setInterval(() => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message: "Waiting for the owner" };
        sendNotification({ method: "notifications/progress", params }).catch(() => {});
      }, HEARTBEAT_MS);
      const client = server.server.getClientVersion()?.name ?? "";
      const ask = (withdrawal: AbortSignal) => requestApproval({ home, action, description, signal: withdrawal });
      const answer = await waits.wait({ action, client, signal, ask }).finally(() => clearInterval(heartbeat));
      return result({ ...answer });
    },
  );

  server.registerTool(
    "check_command",
    {
      description:
        "Tell whether the policy would allow a shell command, ask the owner about it, or deny it. Runs nothing and " +
        "asks nobody. Plugins, rewrites and grants are not consulted.",
      inputSchema: { command: text("A bash command"), cwd: z.optional(text("The folder it would run in")) },
      annotations: READS_ONLY,
    },
    ({ command, cwd = "." }) => {
      const config = withRegisteredRules(loadConfig(home), home);
      const classifier = createClassifier({ home, config, startDir: process.cwd() });
      const verdict = classifier.command(command, resolve(cwd));
      const { decision, rule, risk } = verdict;
      const mask = projectMask({ startDir: process.cwd(), cwd: resolve(cwd) }, process.env);
      return result({ decision, rule, risk, reason: mask.forCard(command, verdict)(verdict.reason) });
    },
  );

  server.registerTool(
    "hooks_list",
    { description: "List the gate's hooks in the order they run, and the registered rules.", annotations: READS_ONLY },
    async () => result(await listHooks(home)),
  );

  server.registerTool(
    "hooks_stats",
    { description: "Show how often each hook ran and failed, and its time in milliseconds.", annotations: READS_ONLY },
    async () => result({ hooks: await readHookStats(home) }),
  );

  server.registerTool(
    "hooks_register",
    {
      description:
        "Add a lasting rule that makes matching shell commands ask the owner, or blocks them. `pattern` is shell " +
        "words, not a regular expression: `terraform destroy *`, where a lone * stands for any words. Of several " +
        "matching rules the strictest decides, and `priority` picks which one is named. Only the owner can remove it.",
      inputSchema: registeredRuleSchema,
      annotations: { destructiveHint: false },
    },
    async (rule) => {
      storeRegistered(home, rule);
      const message = `An agent registered the rule ${rule.name} (${rule.action}): ${rule.pattern}`;
      await new Recorder(home).record({ id: newId(), at: Date.now(), type: "notice", message });
      return result({ registered: rule });
    },
  );

  return server;
}
