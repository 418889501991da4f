import type { Home } from "../../base/config/home.ts";
import { openStore, readAll } from "../../store/collection.ts";
import { migrateGrants } from "../../store/migrate-collections.ts";
import { type Grant, openGrantRecords } from "../grants/grant.ts";

/** For commands that run without the service. Stores `added`, then reads back every grant, which checks its shape. */
export async function storedGrants(
  home: Home,
  redisUrl?: string,
  added: { id: string }[] = [],
  record = home.database,
): Promise<Grant[]> {
  const store = openStore(home, redisUrl);
  try {
    const records = await openGrantRecords(store);
    for (const grant of added) await records.set(grant.id, grant as Grant);
    await migrateGrants(store, record);
    return [...(await readAll(records)).values()];
  } finally {
    await store.close();
  }
}
