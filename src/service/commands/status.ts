import { visibleLine } from "../../base/visible.ts";
import { machinesSeen } from "../../store/record/queries/machines.ts";
import { readRateLimits } from "../../store/record/queries/rate-limits.ts";
import type { ServiceStatus } from "../../wire/protocol.ts";
import type { Core } from "../core.ts";
import { textView } from "../view/blocks.ts";
import { describeExports, describeSpan } from "../view/wording.ts";
import type { Command } from "./command.ts";

const MACHINES_SHOWN = 20;

/** The faults under which this answer can still get through. */
const TELEGRAM_FAULTS: Partial<Record<ServiceStatus["telegram"]["state"], string>> = {
  conflict: "Another poller or a webhook is taking this bot's updates.",
  "cannot-send": "Telegram refused the latest message to the chat that gets the cards.",
  down: "Messages are not getting through to Telegram.",
};

interface Dependencies extends Pick<Core, "currentLog" | "approvals" | "switches"> {
  status(): ServiceStatus;
}

export function statusCommand({ currentLog, approvals, switches, status }: Dependencies): Command {
  const ago = (at: number) => `${describeSpan(Date.now() - at)} ago`;

  async function fromTheRecord(): Promise<string[]> {
    const log = await currentLog();
    const [{ limitedLastDay, limits }, decided] = await Promise.all([readRateLimits(log), machinesSeen(log)]);
    // A machine that waits for an answer is here now, with or without a decision on record.
    const seen = new Map(approvals.pending().map(({ machine }) => [machine, "waiting now"]));
    for (const { machine, lastSeenAt } of decided) if (!seen.has(machine)) seen.set(machine, ago(lastSeenAt));
    const latest = limits[0] ? `, the latest ${ago(limits[0].at)} for ${limits[0].retryAfter ?? "?"} s` : "";
    return [
      `Rate limits: ${limitedLastDay} in the past day${latest}`,
      seen.size > 0 ? "Machines seen:" : "Machines seen: none yet",
      ...[...seen].slice(0, MACHINES_SHOWN).map(([machine, when]) => {
        return `• ${visibleLine(machine, 64)}, presence ${switches.presence(machine)}, ${when}`;
      }),
    ];
  }

  return {
    name: "status",
    description: "How the service is doing",
    async run() {
      const recorded = await fromTheRecord().catch(() => ["⚠️ The record cannot be read."]);
      const { startedAt, pending, paused, quiet, problems, warnings = [], telegram, exportedBytes } = status();
      const lines = [
        `Started ${ago(startedAt)}${paused ? ", paused" : ""}`,
        ...(quiet ? [`🔕 ${quiet}`] : []),
        `Last good poll: ${telegram.lastPollAt ? ago(telegram.lastPollAt) : "none"}`,
        `Queue: ${pending} pending, ${telegram.queued} messages to send`,
        ...describeExports(exportedBytes),
        ...recorded,
        ...[TELEGRAM_FAULTS[telegram.state] ?? [], problems, warnings]
          .flat()
          .map((problem) => `⚠️ ${visibleLine(problem, 400)}`),
      ];
      return textView(lines.join("\n"));
    },
  };
}
