import type { Agent } from "../../agents/agent.ts";
import { loadConfig } from "../../base/config/config.ts";
import type { Home } from "../../base/config/home.ts";

/** What an installed hook sends to the chat. The owner should not first learn that from the chat itself. */
export function describeSending(home: Home, agent: Agent): string[] {
  const { relay } = loadConfig(home);
  const sent = [
    relay.includes("prompts") &&
      agent.readPrompt &&
      "the agent's own prompts (diffs, tool arguments, questions, plans)",
    relay.includes("turns") && "the agent's last message when a turn ends",
  ].filter(Boolean);
  if (sent.length === 0) return [];
  return [
    `Besides shell commands, your chat gets ${sent.join(" and ")}.`,
    `Secrets are masked, and a secret file's content is never sent. "relay" in ${home.config} turns this off.`,
  ];
}
