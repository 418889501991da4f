import type { Switches } from "../../approvals/switches.ts";
import { describeSpan } from "../../approvals/wording.ts";
import type { EventStore } from "../../audit/event-store.ts";
import { machinesSeen } from "../../audit/queries/machines.ts";
import { readRateLimits } from "../../audit/queries/rate-limits.ts";
import { drainSpool } from "../../audit/spool-reader.ts";
import type { Home } from "../../config/home.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";
import { visibleLine } from "../../wire/visible.ts";
import type { ChatCommand } from "./chat-command.ts";

const MACHINES_SHOWN = 20;

interface Parts {
  home: Home;
  log: EventStore;
  switches: Switches;
  status(): ServiceStatus;
}

export function statusCommand({ home, log, switches, status }: Parts): ChatCommand {
  const ago = (at: number) => `${describeSpan(Date.now() - at)} ago`;

  async function fromTheRecord(): Promise<string[]> {
    await drainSpool(home, log);
    const [{ limitedLastDay, limits }, machines] = await Promise.all([readRateLimits(log), machinesSeen(log)]);
    const latest = limits[0] ? `, the latest ${ago(limits[0].at)} for ${limits[0].retryAfter ?? "?"} s` : "";
    return [
      `Rate limits: ${limitedLastDay} in the past day${latest}`,
      machines.length > 0 ? "Machines seen:" : "Machines seen: none yet",
      ...machines.slice(0, MACHINES_SHOWN).map(({ machine, lastSeenAt }) => {
        return `• ${visibleLine(machine, 64)}, ${switches.atDesk(machine) ? "desk" : "away"}, ${ago(lastSeenAt)}`;
      }),
    ];
  }

  return {
    name: "status",
    description: "How the service is doing",
    async run() {
      const recorded = await fromTheRecord().catch(() => ["⚠️ The record cannot be read."]);
      const { startedAt, pending, paused, problems, telegram } = status();
      const lines = [
        `Started ${ago(startedAt)}${paused ? ", paused" : ""}`,
        `Last good poll: ${telegram.lastPollAt ? ago(telegram.lastPollAt) : "none"}`,
        `Queue: ${pending} pending, ${telegram.queued} messages to send`,
        ...recorded,
        ...problems.map((problem) => `⚠️ ${visibleLine(problem, 400)}`),
      ];
      return { text: lines.join("\n") };
    },
  };
}
