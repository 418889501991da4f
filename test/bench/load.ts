// The real service under load. Memory and processor time come from /proc, so this runs on Linux.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serviceClient } from "../../src/wire/client.ts";
import { askRequestFor, finalReply } from "../support/requests.ts";
import { createSandbox, until } from "../support/sandbox.ts";
import { bashPayload, decisions, startHook, startService } from "../support/service.ts";
import { OWNER, startTelegram } from "../support/telegram/server.ts";
import { measureEndedSessions } from "./ended-sessions.ts";
import { processorMs, show } from "./measure.ts";

const SESSIONS = 200;
const IDLE_SECONDS = 30;
const REPORT_HEAP =
  "data:text/javascript,process.on('SIGUSR2',()=>{gc();console.log('heap',process.memoryUsage().heapUsed)})";

await measureEndedSessions(IDLE_SECONDS);

const [box, telegram] = [createSandbox(), await startTelegram()];
try {
  box.configure({ asksPerMinute: 100_000 });
  const { child, output } = await startService(box, telegram.env, ["--expose-gc", "--import", REPORT_HEAP]);
  const client = serviceClient(box.home);
  const proc = (file: string) => readFileSync(`/proc/${child.pid}/${file}`, "utf8");
  const megabytes = (field: string) =>
    Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc("status"))[1]) / 1024);

  async function liveHeap() {
    output.stdout = "";
    child.kill("SIGUSR2");
    return Number(await until("the heap's size", () => /heap (\d+)/.exec(output.stdout)?.[1])) / 2 ** 20;
  }

  /** Submits so many at once, answers them by taps in turns of yes and no, and counts the wrong answers. */
  async function round(count: number) {
    const requests = Array.from({ length: count }, (_, index) =>
      askRequestFor(`frob ${index}`, { session: `s${index % SESSIONS}` }),
    );
    const replies = requests.map((request) => finalReply(client, request));
    await until("all to wait", async () => (await client.status()).pending === count, 120_000);
    // Their cards would take a second each to arrive.
    const unsent = { date: 0, message_id: 0, chat: { id: OWNER.id } };
    for (const [index, { id }] of requests.entries()) telegram.press(unsent, `${index % 2 ? "approve" : "deny"}:${id}`);
    return (await Promise.all(replies)).filter(({ state }, index) => state !== (index % 2 ? "approved" : "denied"))
      .length;
  }

  await sleep(10_000);
  const before = processorMs(child.pid);
  await sleep(IDLE_SECONDS * 1000);
  show(
    `Idle for ${IDLE_SECONDS} s`,
    `${processorMs(child.pid) - before} ms of processor time, ${megabytes("VmRSS")} MB`,
  );

  const wrong = await round(1000);
  const peak = megabytes("VmHWM");
  show(
    `1,000 waiting from ${SESSIONS} sessions`,
    `${wrong} wrong answers, peak ${peak} MB`,
    "200 MB",
    wrong === 0 && peak < 200,
  );

  const hooks = Array.from({ length: 200 }, (_, index) =>
    startHook(box, bashPayload(box, `${index % 2 ? "echo" : "sudo"} burst ${index}`)),
  );
  await Promise.all(hooks.map(({ finished }) => finished));
  const recorded = (await decisions(box)).filter(({ command }) => command.includes("burst")).length;
  show("200 hooks at once", `${recorded} decisions on record`, "200", recorded === 200);

  for (let done = 4000; done <= 20_000; done += 4000) {
    let mistakes = 0;
    for (let batch = 0; batch < 40; batch++) mistakes += await round(100);
    await sleep(2000);
    show(
      `After ${done} requests`,
      `live heap ${(await liveHeap()).toFixed(1)} MB, resident ${megabytes("VmRSS")} MB, ${mistakes} wrong`,
    );
  }
} finally {
  await box.dispose();
  await telegram.close();
}
