import { join } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";
import type { ToolCall } from "./model.ts";

const DUMMY_KEY = "a-key-for-the-scripted-model";

export interface Client {
  /** Points the client at the model, and gives the environment to run it in. */
  connect(box: Sandbox, modelUrl: string): Record<string, string>;
  /** One unattended run in which the client itself would let every call through. */
  permissiveArgs: string[];
  /** One in which it would refuse a command that writes, where the hook's approval can overrule that. */
  cautiousArgs?: string[];
  shell(command: string): ToolCall;
  create(path: string, content: string): ToolCall;
}

/** The real clients that run.mjs installed: the path of each one's program, by name. */
export const programs: Record<string, string> = JSON.parse(process.env.TAPGATE_TEST_CLIENTS ?? "{}");

export const clients = {
  claude: {
    connect(box, modelUrl) {
      box.write(join(box.userHome, ".claude.json"), {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
        projects: { [box.project]: { hasTrustDialogAccepted: true } },
      });
      return {
        ANTHROPIC_API_KEY: DUMMY_KEY,
        ANTHROPIC_BASE_URL: modelUrl,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      };
    },
    cautiousArgs: ["-p", "go", "--permission-mode", "default"],
    permissiveArgs: ["-p", "go", "--permission-mode", "default", "--allowedTools", "Bash,Monitor,Read,Write,Edit"],
    shell: (command) => ({ name: "Bash", input: { command, description: "a test" } }),
    create: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  },

  droid: {
    connect(box, baseUrl) {
      const model = { model: "mock", displayName: "mock", baseUrl, apiKey: DUMMY_KEY, provider: "anthropic" };
      box.write(join(box.userHome, ".factory/settings.json"), { customModels: [model] });
      return {};
    },
    cautiousArgs: ["exec", "-m", "custom:mock-0", "go"],
    permissiveArgs: ["exec", "-m", "custom:mock-0", "--auto", "high", "go"],
    shell: (command) => ({
      name: "Execute",
      input: { command, summary: "a test", riskLevel: "medium", riskLevelReason: "a test" },
    }),
    create: (file_path, content) => ({ name: "Create", input: { file_path, content } }),
  },

  codex: {
    connect(box, modelUrl) {
      const provider = `{ name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses" }`;
      const config = `model = "gpt-5.5"
        model_provider = "scripted"
        model_providers.scripted = ${provider}
        projects."${box.project}".trust_level = "trusted"
        notice.model_migrations."gpt-5.5" = "gpt-6-sol"`;
      box.write(join(box.userHome, ".codex/config.toml"), config);
      return {};
    },
    permissiveArgs: [
      "exec",
      "--skip-git-repo-check",
      "-s",
      "danger-full-access",
      "--dangerously-bypass-hook-trust",
      "go",
    ],
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    create: (path, content) => ({
      name: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\n`,
    }),
  },

  gemini: {
    connect(box, modelUrl) {
      box.write(join(box.userHome, ".gemini/settings.json"), {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      });
      return { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: DUMMY_KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" };
    },
    permissiveArgs: ["-m", "gemini-2.5-flash", "--yolo", "-p", "go"],
    shell: (command) => ({ name: "run_shell_command", input: { command, description: "a test" } }),
    create: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  },

  copilot: {
    connect(box, modelUrl) {
      box.write(join(box.userHome, ".copilot/config.json"), { trustedFolders: [box.project] });
      return {
        COPILOT_PROVIDER_BASE_URL: modelUrl,
        COPILOT_PROVIDER_TYPE: "anthropic",
        COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
        COPILOT_MODEL: "claude-sonnet-4",
        COPILOT_OFFLINE: "true",
        // It would unpack 235 MB into each throwaway home.
        COPILOT_CACHE_HOME: join(programs.copilot, "../../.cache"),
      };
    },
    cautiousArgs: ["-p", "go"],
    permissiveArgs: ["-p", "go", "--allow-all-tools", "--allow-all-paths"],
    shell: (command) => ({ name: "bash", input: { command, description: "a test" } }),
    create: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  },

  opencode: {
    connect(box, modelUrl) {
      const options = { baseURL: `${modelUrl}/v1`, apiKey: DUMMY_KEY };
      // A model with "gpt-" in its name edits by patch.
      const scripted = { npm: "@ai-sdk/anthropic", options, models: { mock: {}, "gpt-5": {} } };
      box.write(join(box.userHome, ".config/opencode/opencode.json"), {
        model: "scripted/mock",
        provider: { scripted },
      });
      // With a plugin present, it would first wait for the npm registry.
      return { OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true", TMPDIR: box.root };
    },
    permissiveArgs: ["run", "--auto", "go"],
    shell: (command) => ({ name: "bash", input: { command } }),
    create: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  },
} satisfies Record<string, Client>;
