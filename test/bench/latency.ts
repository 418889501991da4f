// How long tapgate itself adds to an approval, against the fake Telegram.
import { setTimeout as sleep } from "node:timers/promises";
import { createSandbox } from "../support/sandbox.ts";
import { bashPayload, startHook, startService } from "../support/service.ts";
import { startTelegram } from "../support/telegram/server.ts";
import { median, percentile, show } from "./measure.ts";

const ROUNDS = 60;
/** Telegram takes one message a second. */
const PAUSE_MS = 1050;

const [box, telegram] = [createSandbox(), await startTelegram()];
try {
  await startService(box, telegram.env);
  const times = { "node -e 0": [], "hook start to card sent": [], "tap to hook exit": [] };
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(PAUSE_MS);
    const bareStart = performance.now();
    await box.start(process.execPath, ["-e", "0"]).finished;
    times["node -e 0"].push(performance.now() - bareStart);

    const started = performance.now();
    const { answer } = startHook(box, bashPayload(box, "npm install express", { session_id: `session-${round}` }));
    const card = await telegram.card();
    times["hook start to card sent"].push(card.sentAt - started);

    const tapped = performance.now();
    telegram.press(card, "Approve");
    if ((await answer).decision !== "allow") throw new Error("The tap did not allow the command.");
    times["tap to hook exit"].push(performance.now() - tapped);
  }
  for (const [label, samples] of Object.entries(times)) {
    const p95 = percentile(samples, 0.95);
    const figure = `median ${median(samples).toFixed(0)} ms, p95 ${p95.toFixed(0)} ms`;
    show(label, figure, label === "node -e 0" ? undefined : "150 ms", p95 < 150);
  }
} finally {
  await box.dispose();
  await telegram.close();
}
