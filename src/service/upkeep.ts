import { setTimeout as sleep } from "node:timers/promises";
import { removeOlder } from "../base/old-files.ts";
import { DAY_MS } from "../store/record/periods.ts";
import { prune } from "../store/record/prune.ts";
import { removeDamagedLines } from "../store/record/spool-reader.ts";
import { removeOldSentFiles } from "../wire/courier/sent-files.ts";
import { migrateHome } from "../wire/migrate-home.ts";
import { removeOldSessions } from "../wire/session-folder.ts";
import { removeExportDrafts, removeRestoreDrafts } from "./archive/leftovers.ts";
import type { Core } from "./core.ts";

const SWEEP_MS = 200;
const CHECK_MS = 2000;
/** Also the most running time that the confirmed time can miss at a stop. */
const PRUNE_MS = 15 * 60_000;

/** Does what has become due, keeps the spool empty, and forgets what has grown too old. */
export function startUpkeep(core: Core): void {
  const { confirmedTime, configWatch, approvals, sessions, supervisor, spool, hookNotices, report } = core;
  async function repeat(pauseMs: number, chore: () => Promise<unknown>): Promise<never> {
    for (;;) {
      await chore().catch(report);
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
  void repeat(SWEEP_MS, async () => approvals.sweep());
  void repeat(SWEEP_MS, async () => {
    await supervisor.catchUp().catch(report);
    sessions.tellDue();
  });
  void repeat(SWEEP_MS, () => spool.recordHeard());
  void repeat(CHECK_MS, () => supervisor.checkMachines());
  void repeat(CHECK_MS, async () => {
    const local = sessions.current().filter(({ machine, gone }) => machine === core.machine && !gone);
    configWatch.check(local.map(({ project }) => project));
    hookNotices.sendDue();
    approvals.retryClosing();
    // The hook is replaced only after the service, and writes in its own format until then.
    migrateHome(core.home);
  });
  void repeat(PRUNE_MS, async () => {
    await pruneAll(core, confirmedTime.read());
    confirmedTime.save();
  });
}

/** Nothing here reads the clock. A part that fails keeps no other from making room. */
async function pruneAll({ home, log, configWatch, records, grants, sessions, absence, report }: Core, now: number) {
  const parts = [
    () => records.prune(now),
    () => grants.prune(now),
    () => absence.prune(now),
    () => sessions.prune(now),
    () => removeOldSessions(home, now),
    () => removeOldSentFiles(home, now),
    () => removeExportDrafts(home, now),
    () => removeRestoreDrafts(home),
    () => removeOlder(home.dir, /\.\d+\.tmp$/, now - DAY_MS),
    async () => {
      // The defaults could forget what the owner's own settings keep.
      if (!configWatch.isLoaded) return;
      const before = now - configWatch.config.keepEventsDays * DAY_MS;
      removeDamagedLines(home, before);
      await prune(log, configWatch.config, now);
    },
  ];
  for (const part of parts) await Promise.resolve().then(part).catch(report);
}
