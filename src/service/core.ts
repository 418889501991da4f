import * as z from "zod/mini";
import { systemClock as clock } from "../base/clock.ts";
import type { Home } from "../base/config/home.ts";
import type { ServiceSettings } from "../base/config/service-settings.ts";
import { newId } from "../base/ids.ts";
import { openStore } from "../store/collection.ts";
import { migrateCollections } from "../store/migrate-collections.ts";
import { ConfirmedTime } from "../store/record/confirmed-time.ts";
import { EventStore } from "../store/record/event-store.ts";
import { createLogs } from "../store/record/logger.ts";
import { latestCalls } from "../store/record/queries/latest-calls.ts";
import { StoredMap } from "../store/stored-map.ts";
import { readStops } from "../wire/courier/stops.ts";
import type { AuditEvent } from "../wire/events.ts";
import { migrateHome } from "../wire/migrate-home.ts";
import { Absence } from "./approvals/absence.ts";
import { createAdmission } from "./approvals/admission.ts";
import { Approvals } from "./approvals/approvals.ts";
import { Channels } from "./approvals/channels.ts";
import { HookNotices } from "./approvals/hook-notices.ts";
import { RequestRecords } from "./approvals/request-records.ts";
import { Switches } from "./approvals/switches.ts";
import { ConfigWatch } from "./config-watch.ts";
import { Grants } from "./grants/grants.ts";
import { Health } from "./health.ts";
import { settleIdentity } from "./identity.ts";
import { openMachines } from "./machines.ts";
import { Quiet } from "./quiet.ts";
import { RefusedHooks } from "./refused-hooks.ts";
import type { Doings } from "./sessions/present.ts";
import { type Session, sessionKey } from "./sessions/session.ts";
import { Sessions } from "./sessions/sessions.ts";
import { StopList } from "./sessions/stops.ts";
import { Supervisor } from "./sessions/supervisor.ts";
import { SpoolIntake } from "./spool-intake.ts";

export type Core = Awaited<ReturnType<typeof openCore>>;

/** The service's state: everything but its channels and listeners. */
export async function openCore(home: Home, { telegram, redisUrl }: ServiceSettings) {
  const logs = createLogs(home, [telegram?.token ?? "", telegram?.proxy ?? "", redisUrl ?? ""]);
  const health = new Health(logs.logger("service"));
  const report = (error: unknown) => health.report(error);

  const store = openStore(home, redisUrl);
  // First, so that a database that is damaged or too new is refused before anything writes to it.
  const machine = await settleIdentity(home, store);
  await migrateCollections(store, home.database);
  migrateHome(home);
  const log = await EventStore.open(home.database, { machine });
  const confirmedTime = await ConfirmedTime.open(home, log);
  /** Neither of these waits for the disk. */
  const recordEvent = (event: AuditEvent) => void log.append(event).catch(report);
  const recordNotice = (message: string) => recordEvent({ type: "notice", id: newId(), at: Date.now(), message });

  const channels = new Channels(report);
  const configWatch = new ConfigWatch(home, channels);
  const config = () => configWatch.config;

  const records = await RequestRecords.open(store, log, clock);
  const grants = await Grants.open(store, recordNotice);
  const switches = await Switches.open(store, home, () => config().presence);
  const quiet = await Quiet.open(store);
  const machines = await openMachines(home, store);
  const absence = await Absence.open(store, { channels, clock, report });
  async function doingsOf(session: Session): Promise<Doings> {
    const isRelayed = !session.muted && config().relay.includes("turns");
    const calls = isRelayed ? await latestCalls(log, session).catch(report) : [];
    return { calls: calls ?? [], missed: absence.missed().filter((each) => sessionKey(each) === sessionKey(session)) };
  }
  const sessions = await Sessions.open(store, { channels, clock, config, report, doingsOf });
  const stops = await StopList.open(store, machine, await readStops(home).catch(() => ({ sessions: {} })));
  const pluginFaults = await StoredMap.open(store, "plugin-faults", z.string());
  for (const [from, fault] of pluginFaults.entries()) configWatch.pluginFaults.set(from, fault);

  const admit = createAdmission({
    grants,
    records,
    channels,
    asksPerMinute: config().asksPerMinute,
    isPaused: () => switches.paused,
    isStopped: (session) => stops.on(session) !== undefined,
    isOwnerAway: (session) => absence.holdsFor(session),
  });
  const approvals = new Approvals({
    records,
    grants,
    channels,
    admit,
    onAnswer: () => absence.noteSign(),
    clock,
    report,
  });
  const spool = new SpoolIntake(home, machine, log, async (news, from) => {
    if (news.type === "session" && news.typed) absence.noteSign(news.at);
    if (news.type === "session") return supervisor.take(news, from);
    configWatch.pluginFaults.set(from, news.fault);
    pluginFaults.set(from, news.fault).catch(report);
  });
  const supervisor: Supervisor = new Supervisor({
    configWatch,
    catchUp: () => spool.catchUp(),
    home,
    localMachine: machine,
    sessions,
    stops,
    approvals,
    machines,
    channels,
    config,
    recordNotice,
    report,
  });
  channels.add({ attended: () => false, update: async (request) => supervisor.followRequest(request) });
  channels.add({ attended: () => false, update: (request) => absence.follow(request) });

  return {
    home,
    machine,
    configWatch,
    logs,
    health,
    refusedHooks: new RefusedHooks(home, channels),
    log,
    confirmedTime,
    store,
    records,
    grants,
    switches,
    quiet,
    absence,
    doingsOf,
    machines,
    channels,
    approvals,
    sessions,
    stops,
    supervisor,
    spool,
    hookNotices: new HookNotices(approvals, channels),
    report,
    recordEvent,
    recordNotice,
    /** The log, with all that hooks have spooled so far. */
    async currentLog() {
      await spool.empty();
      return log;
    },
    async close() {
      await Promise.allSettled([spool.recordHeard(), sessions.saved()]);
      await Promise.allSettled([store.close(), log.close(), logs.close()]);
    },
  };
}
