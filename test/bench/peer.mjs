// Another guard for coding agents, to compare with. It is installed on first use, before any network is taken away.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const PEER = "cc-safety-net";
const prefix = resolve("node_modules/.bench/peer");
const manifest = join(prefix, "node_modules", PEER, "package.json");

export function installPeer() {
  if (!existsSync(manifest)) spawnSync("npm", ["install", "--prefix", prefix, "--ignore-scripts", `${PEER}@2.4.5`]);
}

/** Node's arguments for its hook, or undefined where it could not be installed. */
export function peerArgs() {
  if (!existsSync(manifest)) return void console.log(`  ${PEER} could not be installed, and is left out.`);
  return [join(manifest, "..", JSON.parse(readFileSync(manifest, "utf8")).bin[PEER]), "hook", "--claude-code"];
}
