// Cursor runs Claude Code's entry as well as its own, in turn or at once. One hook does the work, and the other repeats
// its answer. Neither stands down for the other, since neither can know that the other will run.
import { createHash } from "node:crypto";
import { readlinkSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { HookOutput } from "../agents/agent.ts";
import { type Home, makePrivateFolder, writePrivateFile } from "../base/config/home.ts";
import { readJsonFile } from "../base/config/json-file.ts";
import { attempt, codeOf } from "../base/errors.ts";
import { removeOlder } from "../base/old-files.ts";
import { inspectProcess } from "../base/processes.ts";

const KEEP_MS = 60_000;
const POLL_MS = 50;

const leftAnswer = z.object({
  entry: z.string(),
  output: z.object({ stdout: z.string(), stderr: z.string(), exitCode: z.literal([0, 2]) }),
});

/** `entry` is the agent that this hook was installed for. A home that cannot be written costs only a second card. */
export async function answerOnce(
  home: Home,
  entry: string,
  payload: unknown,
  work: () => Promise<HookOutput>,
  beforeWait?: () => void,
) {
  const folder = join(home.dir, "answers");
  const name = createHash("sha256").update(JSON.stringify(payload)).digest("hex");
  const [lock, file] = [join(folder, `${name}.lock`), join(folder, `${name}.json`)];
  while (await isHeldByAnother(folder, lock)) {
    beforeWait?.();
    await sleep(POLL_MS);
  }
  try {
    attempt(() => removeOlder(folder, /\.json$/, Date.now() - KEEP_MS));
    const left = attempt(() => readJsonFile(file, leftAnswer));
    // The same entry never runs twice for one call, so its earlier answer was to another.
    if (left && left.entry !== entry) {
      unlinkSync(file);
      return left.output;
    }
    const output = await work();
    attempt(() => writePrivateFile(file, JSON.stringify({ entry, output })));
    return output;
  } finally {
    attempt(() => unlinkSync(lock));
  }
}

/** Takes the lock if it is free. A link is made in one step, together with its holder's pid. */
async function isHeldByAnother(folder: string, lock: string): Promise<boolean> {
  try {
    makePrivateFolder(folder);
    symlinkSync(String(process.pid), lock);
    return false;
  } catch (error) {
    const holder = codeOf(error) === "EEXIST" && attempt(() => readlinkSync(lock));
    return Boolean(holder && (await inspectProcess(Number(holder))));
  }
}
