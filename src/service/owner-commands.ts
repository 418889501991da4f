import { isLoopbackUrl } from "../base/loopback.ts";
import type { ServiceStatus } from "../wire/protocol.ts";
import { type Command, type CommandSet, joined } from "./commands/command.ts";
import { controlCommands } from "./commands/control.ts";
import { grantCommands } from "./commands/grants.ts";
import { profileCommand } from "./commands/profile.ts";
import { recordCommands } from "./commands/record.ts";
import { sessionCommands } from "./commands/sessions.ts";
import { statusCommand } from "./commands/status.ts";
import type { Core } from "./core.ts";
import { code, line, link } from "./view/blocks.ts";

/** Everything that the owner can say, in the order of the bot's menu. */
export function ownerCommands(
  core: Core,
  status: () => ServiceStatus,
  signInLink: () => string,
  work: CommandSet,
): Required<CommandSet> {
  const dashboard: Command = {
    name: "dashboard",
    description: "A link that signs you in to the dashboard",
    secret: true,
    async run() {
      const address = signInLink();
      const { hostname, port } = new URL(address);
      const tunnel = [
        line("That address is on the service's machine. From another device, first open a tunnel there:"),
        line(code(`ssh -N -L ${port}:127.0.0.1:${port} you@${core.machine}`)),
      ];
      const blocks = [line("This link signs you in once, within ten minutes."), line(link(address))];
      return { blocks: isLoopbackUrl(hostname) ? [...blocks, ...tunnel] : blocks };
    },
  };
  return joined(
    sessionCommands(core),
    work,
    controlCommands(core),
    recordCommands({ ...core, grants: () => core.grants.list() }),
    grantCommands(core),
    profileCommand(core),
    { commands: [statusCommand({ ...core, status }), dashboard] },
  );
}
