// npm run bench -- [NAME [ARGUMENTS]]. With no name, runs every benchmark that needs no argument.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { build } from "esbuild";
import { runWithClients } from "../clients/isolation.mjs";
import { installPeer } from "./peer.mjs";

const [name, ...args] = process.argv.slice(2);

for (const each of name
  ? [name]
  : ["agent", "tasks", "hook", "judge", "classifier", "cards", "latency", "load", "record", "undo"]) {
  const source = `test/bench/${each}.ts`;
  if (!existsSync(source)) {
    console.error(`There is no benchmark ${source}.`);
    process.exit(1);
  }

  // Two folders down like its source, so that paths relative to a module still hold.
  const outfile = `node_modules/.bench/${each}.mjs`;
  await build({ entryPoints: [source], outfile, bundle: true, platform: "node", format: "esm", packages: "external" });
  if (each === "agent" || each === "hook") installPeer();
  console.log(`\n${each}`);
  const status =
    each === "agent" || each === "tasks"
      ? runWithClients(["claude"], [process.execPath, outfile, ...args])
      : spawnSync(process.execPath, [outfile, ...args], { stdio: "inherit" }).status;
  if (status !== 0) process.exitCode = 1;
}
