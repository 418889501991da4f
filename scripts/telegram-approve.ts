// The hook: one payload in, one answer out. Hosts run the command when a hook fails, so every failure is an answer too.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { UserError } from "../src/config/errors.ts";
import { type Home, locateHome } from "../src/config/home.ts";
import { answerFault } from "../src/gate/fault.ts";
import { runGate } from "../src/gate/gate.ts";
import { readPayload } from "../src/gate/payload.ts";
import { claude } from "../src/hosts/claude.ts";
import type { Answer, Host, HostCall } from "../src/hosts/host.ts";
import { findHost } from "../src/hosts/hosts.ts";

/** Hand-written entries often give a hook 120 s. */
const DEFAULT_MAX_WAIT_SECONDS = 100;
const HOST_MARGIN_SECONDS = 8;
/** How far past its wait the hook may run, whatever hangs, before it blocks the call. */
const OVERRUN_MS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

let host: Host = claude;
let home: Home | undefined;
let call: HostCall | undefined;

async function main(): Promise<void> {
  const flag = { type: "string" } as const;
  const options = { host: flag, home: flag, "max-wait": flag };
  // Even a mistyped flag must be refused in the right host's words.
  host = findHost(String(parseArgs({ options, strict: false }).values.host ?? claude.name));
  const { values } = parseArgs({ options });
  home = locateHome(values.home);

  const usualWait = Math.min(DEFAULT_MAX_WAIT_SECONDS, host.defaultTimeoutSeconds - HOST_MARGIN_SECONDS);
  const waitMs = Number(values["max-wait"] ?? usualWait) * 1000;
  if (!(waitMs > 0)) throw new UserError("--max-wait takes a number of seconds. Run `tapgate install` again.");
  const answerBy = Date.now() + waitMs;
  const overrun = () => fail(new Error("The hook ran out of time. Check for a plugin that hangs."));
  setTimeout(overrun, Math.min(waitMs + OVERRUN_MS, LONGEST_TIMER_MS));

  call = host.readCall(await readPayload());
  const watchAgent = async () => (await import("../src/gate/agent-watch.ts")).watchAgent();
  finish(await runGate({ home, host, answerBy, watchAgent }, call));
}

function fail(error: unknown): void {
  finish(answerFault(error, { home, agent: host.name, call }));
}

function finish(answer: Answer): void {
  const { stdout, stderr, exitCode } = host.reply(answer, call?.event);
  try {
    writeFileSync(1, stdout);
    writeFileSync(2, stderr);
  } catch {
    process.exit(2);
  }
  process.exit(exitCode);
}

process.on("uncaughtException", fail);
main().catch(fail);
