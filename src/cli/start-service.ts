import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import type { Home } from "../base/config/home.ts";
import type { ServiceSettings } from "../base/config/service-settings.ts";
import { UserError } from "../base/errors.ts";
import { counted } from "../base/figures.ts";
import { openTelegram, type TelegramChannel } from "../channels/telegram/telegram.ts";
import { openTerminal } from "../channels/terminal/terminal.ts";
import { createDashboard } from "../channels/web/dashboard.ts";
import { pressEnded } from "../service/approvals/ended-card.ts";
import { exportedBytes } from "../service/archive/export.ts";
import { asLocal, byToken } from "../service/callers.ts";
import { joined } from "../service/commands/command.ts";
import { diffCommands } from "../service/commands/diff.ts";
import { sendDigest } from "../service/commands/digest.ts";
import { undoCommands } from "../service/commands/undo.ts";
import { type Core, openCore } from "../service/core.ts";
import { grantRoutes, hookRoutes } from "../service/hook-routes.ts";
import { checkAddresses, listenOnPort, listenOnSocket } from "../service/listeners.ts";
import { ownerCommands } from "../service/owner-commands.ts";
import { startUpkeep } from "../service/upkeep.ts";
import { textView } from "../service/view/blocks.ts";
import { lockHome } from "../store/lock.ts";

/** Time for one message, after the second that Telegram wants between two. */
const GOODBYE_MS = 3000;
const ALL_STOPPED = 'Sessions are stopped, new ones too. Send "resume" in chat to lift that.';

/** Resolves once it takes requests. It lasts as long as the process; what is pending then waits for the next service. */
export async function startService(home: Home, settings: ServiceSettings) {
  if (existsSync(home.remote)) {
    throw new UserError("This machine has joined a service on another one. To run its own: `tapgate machine leave`.");
  }
  checkAddresses(home, settings);
  const unlock = await lockHome(home);
  const core = await openCore(home, settings);
  const { approvals, channels, grants, supervisor, configWatch, report } = core;

  let telegram: TelegramChannel | undefined;
  const status = () =>
    core.health.status({
      pending: approvals.pending().length,
      paused: core.switches.paused,
      quiet: core.quiet.describe(),
      problems: configWatch.problems(),
      warnings: [...(core.stops.stopsAll ? [ALL_STOPPED] : []), ...core.refusedHooks.warnings()],
      exportedBytes: exportedBytes(home),
      sessions: supervisor.list(),
      telegram: telegram?.status() ?? { state: "off", queued: 0 },
    });
  const work = joined(diffCommands(core), undoCommands(core));
  const dashboard = createDashboard({
    ...core,
    work: work.actions,
    inbox: approvals,
    grants: () => grants.list(),
    status,
    pressEnded: (...press) => pressEnded(core, ...press),
  });
  const signInLink = () => dashboard.signInLink(port.origin);
  const terminal = openTerminal(approvals, signInLink);
  if (settings.telegram) {
    telegram = await openTelegram({
      ...core,
      settings: settings.telegram,
      sendRetrySeconds: configWatch.config.sendRetrySeconds,
      logger: core.logs.logger("telegram"),
      welcomeBack: () => sendDigest(core),
      ...ownerCommands(core, status, signInLink, work),
    });
  }
  for (const channel of [dashboard.channel, terminal, telegram]) if (channel) channels.add(channel);

  // The spool may say that a hook gave up on a request while no service ran.
  await core.currentLog().catch(report);
  await approvals.resume();
  await supervisor.couriers.spreadStops();

  const overNetwork = new Hono().route("/v1", hookRoutes(core, byToken(core.machines), status));
  const port = await listenOnPort(overNetwork.route("/", dashboard.routes), settings);
  const overSocket = new Hono().route("/v1", hookRoutes(core, asLocal(core.machine), status));
  const socket = await listenOnSocket(overSocket.route("/v1/grants", grantRoutes(grants)), home);
  telegram?.listen();
  startUpkeep(core);
  core.logs.logger("service").info({ origin: port.origin }, "Started");

  return {
    origin: port.origin,
    terminal,
    report,
    async stop() {
      await sayGoodbye(core);
      for (const server of [socket, port.server]) server.close().closeAllConnections();
      await core.close();
      await unlock();
    },
  };
}

/** Silence would otherwise look like work. */
async function sayGoodbye({ supervisor, channels }: Core): Promise<void> {
  await supervisor.catchUp().catch(() => {});
  const live = supervisor.list().filter(({ state }) => state !== "gone");
  if (live.length === 0) return;
  const text = `🛑 The tapgate service is stopping, with ${counted(live.length, "session")} live. Until it runs again, nothing reaches you and whatever would ask is blocked.`;
  await Promise.race([channels.notify({ ...textView(text), urgent: true }), sleep(GOODBYE_MS)]);
}
