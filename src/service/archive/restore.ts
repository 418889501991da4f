import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { configSchema } from "../../base/config/config.ts";
import { type Home, locateHome, writePrivateFile } from "../../base/config/home.ts";
import { identityOf, storeIdentity } from "../../base/config/identity.ts";
import { parseJsonText, readJsonFile } from "../../base/config/json-file.ts";
import { readTextFile } from "../../base/config/text-file.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { withDatabase } from "../../store/database.ts";
import { lockHome } from "../../store/lock.ts";
import type { Grant } from "../grants/grant.ts";
import { fileStamp } from "./export.ts";
import { removeRestoreDrafts } from "./leftovers.ts";
import { FILES } from "./manifest.ts";
import { copyEvents } from "./snapshot.ts";
import { storedGrants } from "./stored-grants.ts";
import { unpack } from "./unpack.ts";

/** What the owner is asked to confirm. */
export interface ArchivedPolicy {
  config: string;
  grants: Grant[];
}

interface RestoreOptions {
  force: boolean;
  redisUrl?: string;
  confirm(policy: ArchivedPolicy): Promise<boolean>;
}

export interface Restored {
  events: number;
  decisions: number;
  /** Null where the policy and grants were not confirmed. */
  policy: { grants: number; masked: boolean } | null;
  /** The folder that holds what was replaced, if anything was. */
  keptIn: string | null;
}

export async function restore(home: Home, archive: string, options: RestoreOptions): Promise<Restored> {
  const unlock = await lockHome(home);
  removeRestoreDrafts(home);
  const draft = mkdtempSync(join(home.dir, ".restoring-"));
  try {
    return await restoreThrough(draft, home, archive, options);
  } finally {
    rmSync(draft, { recursive: true, force: true });
    await unlock();
  }
}

async function restoreThrough(draft: string, home: Home, archive: string, options: RestoreOptions): Promise<Restored> {
  const manifest = await unpack(archive, draft);
  const occupied = await holdsData(home);
  if (occupied && !options.force) throw needsForce(home.database);

  // Only the events are taken from the archive's database, whatever else it holds.
  const rebuilt = join(draft, "rebuilt.db");
  const counts = await withDatabase(join(draft, FILES.database), ({ path }) => copyEvents(path, rebuilt));

  const policy = await readPolicy(draft, rebuilt);
  const confirmed = await options.confirm(policy);
  if (confirmed) parseJsonText(`${archive}: ${FILES.policy}`, policy.config, configSchema);
  const replacesConfig = confirmed && existsSync(home.config) && readTextFile(home.config) !== policy.config;
  if (replacesConfig && !options.force) throw needsForce(home.config);

  // The home's own grants share the database that is about to go. A damaged one yields none.
  const ownGrants = await storedGrants(home, options.redisUrl).catch((error: unknown) => {
    if (options.redisUrl) throw error;
    return [];
  });
  const keptIn = occupied || replacesConfig ? mkdtempSync(join(home.dir, `replaced-${fileStamp()}-`)) : null;
  const replaced = ["", "-wal", "-shm", "-journal"].map((suffix) => home.database + suffix);
  if (replacesConfig) replaced.push(home.config);
  for (const path of replaced.filter(existsSync)) renameSync(path, join(keptIn ?? draft, basename(path)));

  // Without a stored name, the service would take the one in the archive, which may be another machine's.
  if (!occupied) storeIdentity(home, identityOf(home));
  renameSync(rebuilt, home.database);
  if (confirmed) writePrivateFile(home.config, policy.config);
  await storedGrants(home, options.redisUrl, [...(confirmed ? policy.grants : []), ...ownGrants]);
  return {
    ...counts,
    policy: confirmed ? { grants: policy.grants.length, masked: manifest.policyMasked } : null,
    keptIn,
  };
}

async function readPolicy(draft: string, record: string): Promise<ArchivedPolicy> {
  const listed = readJsonFile(join(draft, FILES.grants), z.array(z.looseObject({ id: z.string() })));
  // A scratch store tries them first, so that none which the service could not read reaches the real one.
  const scratch = locateHome(join(draft, "scratch"));
  const grants = await storedGrants(scratch, undefined, listed, record).catch((error: unknown) => {
    throw new UserError(`The archive's ${FILES.grants} is not valid: ${messageOf(error)}`);
  });
  return {
    config: readTextFile(join(draft, FILES.policy)) ?? "",
    // A session's grants are left out, since that session is over.
    grants: grants.filter(({ session }) => session === undefined),
  };
}

/** One that cannot be read may hold anything. */
async function holdsData(home: Home): Promise<boolean> {
  if (!existsSync(home.database)) return false;
  const anyRow = "SELECT 1 FROM events UNION ALL SELECT 1 FROM keyv LIMIT 1";
  return withDatabase(home.database, async ({ query }) => (await query(anyRow)).length > 0).catch(() => true);
}

function needsForce(path: string): UserError {
  return new UserError(`${path} already holds data. Nothing was changed. With --force it is moved aside and replaced.`);
}
