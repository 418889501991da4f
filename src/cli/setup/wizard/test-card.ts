import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@clack/prompts";
import type { Home } from "../../../base/config/home.ts";
import { askAboutCommand } from "../../../hook/direct.ts";
import { isServiceUp } from "../service-unit.ts";

const COMMAND = "npm install express";
const START_MS = 15_000;
/** Time for the card to show its outcome. */
const LINGER_MS = 1000;

/** Sends a real request through a real service, starting one for the occasion unless `serviceRuns`. */
export async function sendTestCard(home: Home, serviceRuns: boolean, dotenv?: string): Promise<void> {
  const serve = [
    join(import.meta.dirname, "cli.js"),
    "serve",
    "--home",
    home.dir,
    ...(dotenv ? ["--dotenv", dotenv] : []),
  ];
  const service = serviceRuns ? undefined : spawn(process.execPath, serve, { stdio: ["ignore", "ignore", "inherit"] });
  const ended = service && once(service, "exit");
  try {
    const deadline = Date.now() + START_MS;
    while (!(await isServiceUp(home)) && Date.now() < deadline && !service?.exitCode) await sleep(100);
    log.step(`A test card for \`${COMMAND}\` is on its way. Tap Approve or Deny; nothing will run.`);
    const { message } = await askAboutCommand(home, COMMAND, new AbortController().signal);
    log.info(`An agent would have been told:\n${message}`);
    await sleep(LINGER_MS);
  } finally {
    service?.kill();
    await ended;
  }
}
