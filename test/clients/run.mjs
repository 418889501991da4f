// npm run test:clients [-- NAME…]: proves the gate with real agents, each driven by a scripted model.
// They run with an emptied environment, in a network namespace that has only loopback.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";

const pinned = JSON.parse(readFileSync(new URL("pinned.json", import.meta.url), "utf8"));
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tapgate-clients");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { test: { type: "string", short: "t" } },
});
const names = positionals.length > 0 ? positionals : ["claude", "droid"];
const unknown = names.find((name) => !Object.hasOwn(pinned, name));
if (unknown) stop(`Unknown client "${unknown}". Choose from: ${Object.keys(pinned).join(", ")}.`);
if (process.platform !== "linux") stop("These tests need Linux, for its network namespaces.");

run("npm", ["run", "--silent", "bootstrap"]);
const programs = Object.fromEntries(names.map((name) => [name, installClient(name)]));

const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--project", "clients"];
const isolation = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const filter = values.test ? ["-t", values.test] : [];
run("unshare", [...isolation, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...vitest, ...filter], {
  PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
  TAPGATE_TEST_CLIENTS: JSON.stringify(programs),
});

function installClient(name) {
  const [packageName, version, program] = ["package", "version", "program"].map((key) =>
    pinned[name][key].replace("ARCH", process.arch),
  );
  const folder = join(cache, `${name}-${version}`);
  const done = join(folder, "installed");
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    run("npm", [
      "install",
      "--prefix",
      folder,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      `${packageName}@${version}`,
    ]);
    writeFileSync(done, "");
  }
  return join(folder, "node_modules", program);
}

function run(program, args, env = process.env) {
  const { error, status } = spawnSync(program, args, { stdio: "inherit", env });
  if (error) stop(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function stop(message) {
  console.error(message);
  process.exit(1);
}
