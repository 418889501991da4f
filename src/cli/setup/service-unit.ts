import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readEnvFile, saveVariables } from "../../base/config/env-file.ts";
import { type Home, makePrivateFolder, writePrivateFile } from "../../base/config/home.ts";
import { networkVariables, readServiceVariables, routeFrom } from "../../base/config/service-settings.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { serviceClient } from "../../wire/client.ts";
import { keepNode, lastingNodePath, nodeInHome } from "./node-path.ts";
import { type ServiceManager, serviceManager } from "./service-managers.ts";

/** launchd gives a program 20 s to end before it kills it. */
const PATIENCE_MS = 25_000;
const RETRY_MS = 500;

/** Has the system run `tapgate serve` now and at every login. `notes` are for the user. */
export function installServiceUnit(home: Home, manager = serviceManager()): { file: string; notes: string[] } {
  if (existsSync(home.remote)) {
    throw new UserError("This machine has joined a service on another one, and needs none of its own.");
  }
  const { NODE_EXTRA_CA_CERTS, notes } = keepNetworkSettings(home);
  makePrivateFolder(home.logs);
  const node = lastingNodePath(home);
  if (node === nodeInHome(home)) keepNode(home);
  const unit = manager.unit({
    words: [node, join(import.meta.dirname, "cli.js"), "serve", "--home", home.dir],
    // Node reads this one before any file can be read.
    environment: NODE_EXTRA_CA_CERTS ? { NODE_EXTRA_CA_CERTS } : {},
    errorLog: join(home.logs, "service-errors.log"),
  });
  replaceUnit(manager, unit);

  const hasBot = readEnvFile(home.env).some(({ name, value }) => name === "TELEGRAM_BOT_TOKEN" && value);
  const noBot = `It takes its settings from ${home.env} alone, which has no bot token. Run \`tapgate setup\`, then this again.`;
  return { file: manager.file, notes: [...notes, ...(hasBot ? [] : [noBot]), ...manager.advice] };
}

/** A service that the system starts does not have this shell's environment. */
function keepNetworkSettings(home: Home) {
  const variables = readServiceVariables(home);
  // A proxy that would stop the service is refused while the old one still runs.
  if (variables.TELEGRAM_BOT_TOKEN) routeFrom(variables);
  const network = networkVariables(variables);
  const names = Object.entries(network).flatMap(([name, value]) => (value ? [name] : []));
  if (names.length === 0) return { ...network, notes: [] };
  saveVariables(home.env, network);
  return { ...network, notes: [`It uses ${names.join(", ")}, as saved in ${home.env}.`] };
}

/** Without a service every ask is blocked, so the earlier unit comes back if the new one does not start. */
function replaceUnit(manager: ServiceManager, unit: string): void {
  const earlier = existsSync(manager.file) ? readFileSync(manager.file, "utf8") : undefined;
  if (earlier !== undefined) run(manager, manager.stop);
  const deadline = Date.now() + PATIENCE_MS;
  const fault = start(manager, unit, deadline);
  if (!fault) return;

  const failed = `Cannot install the service (${fault}).`;
  const byHand = "Run `tapgate serve` in tmux or under another supervisor.";
  if (earlier === undefined) {
    uninstallServiceUnit(manager);
    throw new UserError(`${failed} ${byHand}`);
  }
  const isBack = !start(manager, earlier, deadline);
  throw new UserError(
    `${failed} The earlier unit is kept, ${isBack ? "and runs again." : `but is stopped. ${byHand}`}`,
  );
}

/** Gives the fault, if there is one. */
function start(manager: ServiceManager, unit: string, deadline: number): string | undefined {
  try {
    writePrivateFile(manager.file, unit);
  } catch (error) {
    return messageOf(error);
  }
  for (const args of manager.start) {
    let result = run(manager, args);
    while (manager.busyCodes.includes(result.status ?? 0) && Date.now() < deadline) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
      result = run(manager, args);
    }
    const { error, status, stderr } = result;
    if (status !== 0) return `\`${manager.program} ${args.join(" ")}\`: ${error?.message ?? stderr.trim()}`;
  }
  return undefined;
}

/** False where there was none. */
export function uninstallServiceUnit(manager = serviceManager()): boolean {
  if (!existsSync(manager.file)) return false;
  run(manager, manager.stop);
  rmSync(manager.file);
  return true;
}

export function serviceUnitStatus(manager = serviceManager()) {
  const { file, probe } = manager;
  const installed = existsSync(file);
  return { file, installed, running: installed && probe.running.test(run(manager, probe.args).stdout ?? "") };
}

function run({ program }: ServiceManager, args: string[]) {
  return spawnSync(program, args, { encoding: "utf8" });
}

/** Whether a service answers, however it was started. */
export function isServiceUp(home: Home): Promise<boolean> {
  return serviceClient(home)
    .status()
    .then(
      () => true,
      () => false,
    );
}
