import { hostname } from "node:os";
import type { ChatCommand } from "../channels/telegram/chat-command.ts";
import { controlCommands } from "../channels/telegram/control-commands.ts";
import { recordCommands } from "../channels/telegram/record-commands.ts";
import { ruleCommands } from "../channels/telegram/rule-commands.ts";
import { statusCommand } from "../channels/telegram/status-command.ts";
import type { ServiceStatus } from "../wire/protocol.ts";
import type { Core } from "./core.ts";

/** Everything that the owner can say to the bot, in the order of its menu. */
export function chatCommands(core: Core, status: () => ServiceStatus, signInLink: () => string) {
  const { home, log, grants, switches, approvals, note } = core;
  const machines = async (): Promise<[string, ...string[]]> => {
    return [hostname(), ...(await core.machines.list()).map(({ name }) => name)];
  };
  const rules = ruleCommands({ home, log, grants, note });
  const dashboard: ChatCommand = {
    name: "dashboard",
    description: "A link that signs you in to the dashboard",
    secret: true,
    run: async () => ({
      text: `Open this on the service's machine, or through a tunnel. It works once.\n${signInLink()}`,
    }),
  };
  const commands = [
    ...recordCommands({ home, log, grants: async () => grants.list() }),
    ...controlCommands({ inbox: approvals, switches, machines, note }),
    ...rules.commands,
    statusCommand({ home, log, inbox: approvals, switches, status }),
    dashboard,
  ];
  return { commands, actions: rules.actions };
}
