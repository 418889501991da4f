import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Home, writePrivateFile } from "../../base/config/home.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { runningCourier, startCourier } from "../../wire/courier/pid-file.ts";

const DIST = import.meta.dirname;

/** The loader comes last, so that it never names a bundle that is not there yet. */
function builtFiles(): string[] {
  const bundles = readdirSync(join(DIST, "hook")).filter((name) => !name.endsWith(".cache"));
  return [...bundles.map((name) => join("hook", name)), "hook.cjs"];
}

/** The built files that the home lacks, or holds another version of. */
export function staleHookFiles(home: Home): string[] {
  return builtFiles().filter((file) => {
    const copy = join(home.dir, file);
    return !existsSync(copy) || !readFileSync(copy).equals(readFileSync(join(DIST, file)));
  });
}

/** Copies the hook into the home, where the gate protects it. Running agents find a whole hook at every moment. */
export function copyHook(home: Home): "new" | "replaced" | "same" {
  try {
    const stale = staleHookFiles(home);
    const hadOne = existsSync(home.hook);
    if (stale.includes("hook.cjs") && hadOne) removeOldBundles(home);
    for (const file of stale) writePrivateFile(join(home.dir, file), readFileSync(join(DIST, file)));
    execFileSync(process.execPath, [join(home.dir, "hook", "write-cache.cjs")], { stdio: "pipe" });
    // Each warm judge leaves once its address is gone, and the next call starts a new one.
    rmSync(home.judges, { recursive: true, force: true });
    // The service would refuse the courier of an older hook.
    if (stale.length > 0 && runningCourier(home)) void startCourier(home, join(home.dir, "hook", "courier.cjs"));
    if (!hadOne) return "new";
    return stale.length > 0 ? "replaced" : "same";
  } catch (error) {
    throw new UserError(`Cannot put a working hook in ${home.dir}: ${messageOf(error)}`);
  }
}

/** Keeps the bundles of the loader that is being replaced, since a hook that has just started may still read them. */
function removeOldBundles(home: Home): void {
  const folder = join(home.dir, "hook");
  const outgoing = readFileSync(home.hook, "utf8");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const [bundle = ""] = name.split(".");
    if (!outgoing.includes(bundle) && !existsSync(join(DIST, "hook", name))) rmSync(join(folder, name));
  }
}
