// dist/hook.cjs. Compiling the hook's bundle would take longer than running it, so this starts it from V8's code cache.
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { readRegularFile } from "../src/base/regular-file.ts";

/** Set by the build. V8 checks a cache against its source's length only, so the name holds a hash of the content. */
declare const BUNDLE: string;

const bundle = join(__dirname, "hook", `${BUNDLE}.js`);
const cache = join(__dirname, "hook", `${BUNDLE}.${process.version}.cache`);

/** Only at the end does a cache hold the functions that were called. */
function saveCacheAtExit(script: Script): void {
  // A cache remembers which functions grew hot, and V8 would make machine code of those at every start.
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-sparkplug");
  process.on("exit", () => {
    setFlagsFromString("--sparkplug");
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { mode: 0o600 });
    renameSync(`${cache}.${process.pid}`, cache);
  });
}

// Agents take exit code 1 as leave to run the command.
process.exitCode = 2;
try {
  const cachedData = existsSync(cache) ? readRegularFile(cache) : undefined;
  const script = new Script(readRegularFile(bundle).toString("latin1"), { filename: bundle, cachedData });
  if (process.argv[2] === "--save-cache") {
    process.argv.splice(2, 1);
    saveCacheAtExit(script);
  }
  script.runInThisContext()(require, __dirname);
} catch (error) {
  writeFileSync(2, `tapgate blocked this because its hook is damaged (${error}). Run \`tapgate install\` again.\n`);
  process.exit(2);
}
