import { lstatSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Home, PRIVATE_FILE } from "../base/config/home.ts";
import { attempt } from "../base/errors.ts";
import { listed, namesIn, sessionFolders } from "./checkpoints.ts";
import { copiesFolder, TALLY_BLOCK, tallyFile } from "./copies.ts";
import type { Limits } from "./limits.ts";

const EVERY_MS = 3600_000;
/** Pruning makes this share of the room free, and runs again when that is used up. */
const SPARE = 0.05;
/** A hook may still be writing the checkpoint that needs a copy of this age. */
const IN_USE_MS = 10_000;
/** A file's time can lag a little behind the clock. */
const LAG_MS = 1000;

export function pruneIfDue(home: Home, limits: Limits): void {
  const marker = join(home.undo, "pruned");
  const last = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const added = (statSync(tallyFile(home), { throwIfNoEntry: false })?.size ?? 0) * TALLY_BLOCK;
  if (Math.abs(Date.now() - last) < EVERY_MS && added < limits.totalBytes * SPARE) return;
  for (const path of [marker, tallyFile(home)]) writeFileSync(path, "", { mode: PRIVATE_FILE });
  prune(home, limits);
}

/**
 * A copy is renewed by each checkpoint that uses it, so it is never older than they are.
 * Everything before one moment can therefore go, with no lock and no count of references.
 */
export function prune(home: Home, { totalBytes, keptMs }: Limits, now = Date.now()): void {
  const copies = namesIn(copiesFolder(home)).flatMap((name) => {
    const path = join(copiesFolder(home), name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? { path, usedAt: stats.mtimeMs, size: Math.max(stats.size, stats.blksize) } : [];
  });
  copies.sort((a, b) => b.usedAt - a.usedAt);
  let room = totalBytes * (1 - SPARE);
  const firstTooMany = copies.find(({ size }) => {
    room -= size;
    return room < 0;
  });
  const cutoff = Math.min(Math.max(now - keptMs, firstTooMany?.usedAt ?? 0), now - IN_USE_MS);

  for (const { at, path } of listed(home)) if (at <= cutoff + LAG_MS) rmSync(path, { force: true });
  for (const { path, usedAt } of copies) if (usedAt <= cutoff) attempt(() => removeUnlessRenewed(path, cutoff));
  for (const folder of sessionFolders(home)) attempt(() => statSync(folder).mtimeMs <= cutoff && rmdirSync(folder));
}

/** Once it is moved aside, a hook that wants it writes it anew. One that was quicker has changed its time. */
function removeUnlessRenewed(path: string, cutoff: number): void {
  const aside = `${path}.${process.pid}.old`;
  renameSync(path, aside);
  if (statSync(aside).mtimeMs > cutoff) renameSync(aside, path);
  else rmSync(aside);
}
