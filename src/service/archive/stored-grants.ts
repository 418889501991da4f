import type { Home } from "../../base/config/home.ts";
import { openStore, readAll } from "../../store/collection.ts";
import { type Grant, openGrantRecords } from "../grants/grant.ts";

/** For commands that run without the service. Stores `added`, then reads back every grant, which checks its shape. */
export async function storedGrants(home: Home, redisUrl?: string, added: { id: string }[] = []): Promise<Grant[]> {
  const store = openStore(home, redisUrl);
  try {
    const records = await openGrantRecords(store);
    for (const grant of added) await records.set(grant.id, grant as Grant);
    return [...(await readAll(records)).values()];
  } finally {
    await store.close();
  }
}
