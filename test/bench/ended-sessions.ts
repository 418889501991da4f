// Part of the load benchmark: two services side by side, one of which has seen 10,000 sessions end.
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { storedGrants } from "../../src/service/archive/stored-grants.ts";
import { withDatabase } from "../../src/store/database.ts";
import { writeNote } from "../../src/wire/session-folder.ts";
import { appendToSpool } from "../../src/wire/spool.ts";
import { grant } from "../store/record/samples.ts";
import { createSandbox, type Sandbox, until } from "../support/sandbox.ts";
import { bashPayload, startHook, startService } from "../support/service.ts";
import { median, processorMs, show } from "./measure.ts";

const ENDED = [0, 10_000];
const ROUNDS = 15;

async function serveAfter(box: Sandbox, ended: number) {
  await storedGrants(box.home, undefined, [grant({ pattern: "frob", machine: hostname(), project: box.project })]);
  for (let index = 0; index < ended; index++) {
    const common = { session: `s${index}`, agent: "claude", project: box.project, at: Date.now() };
    writeNote(box.home, { session: common.session, state: "ended", agent: { pid: 1, started: "earlier" } });
    for (const event of ["started", "ended"] as const) {
      appendToSpool(box.home, { type: "session", id: `${event}-${index}`, event, ...common });
    }
  }
  const { child } = await startService(box);
  await withDatabase(box.home.database, async ({ query }) => {
    const stored = "SELECT count(*) AS count FROM keyv WHERE key LIKE 'tapgate-sessions:%'";
    await until("every session to be stored", async () => (await query(stored))[0].count === ended, 300_000);
  });
  return child.pid;
}

async function grantedCommandMs(box: Sandbox) {
  const started = performance.now();
  const { decision } = await startHook(box, bashPayload(box, "frob")).answer;
  if (decision !== "allow") throw new Error("The grant did not hold.");
  return performance.now() - started;
}

export async function measureEndedSessions(idleSeconds: number) {
  const boxes = ENDED.map(() => createSandbox());
  try {
    const pids = await Promise.all(boxes.map((box, index) => serveAfter(box, ENDED[index])));
    await sleep(10_000);
    const before = pids.map(processorMs);
    await sleep(idleSeconds * 1000);
    const idle = pids.map((pid, index) => processorMs(pid) - before[index]);
    show(`Idle for ${idleSeconds} s, after 0 and 10,000 sessions`, `${idle.join(" and ")} ms of processor time`);

    const times = boxes.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, box] of boxes.entries()) times[index].push(await grantedCommandMs(box));
    }
    const medians = times.map((all) => Math.round(median(all)));
    show("A granted command, after the same", `${medians.join(" and ")} ms at the median`);
  } finally {
    await Promise.all(boxes.map((box) => box.dispose()));
  }
}
