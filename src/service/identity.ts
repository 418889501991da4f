import * as z from "zod/mini";
import type { Home } from "../base/config/home.ts";
import { type Identity, identityOf, storedIdentity, storeIdentity } from "../base/config/identity.ts";
import { UserError } from "../base/errors.ts";
import { readAll, type Store } from "../store/collection.ts";
import { EventStore } from "../store/record/event-store.ts";
import { reindexMachine, serviceNames } from "../store/record/queries/machines.ts";
import { openMachines } from "./machines.ts";

/** The collections that hold something of a machine's, by where they name it. */
const NAMED_IN_VALUE = ["grants", "open-requests", "closed-requests"];
const NAMED_IN_KEY = ["switches", "late-approvals"];

/**
 * Gives this machine's name, having moved to it whatever is stored under a former one. Call it before anything
 * reads the store. Each step can be repeated, so the next start finishes a move that was cut short.
 */
export async function settleIdentity(home: Home, store: Store): Promise<string> {
  const log = await EventStore.open(home.database);
  try {
    const joined = (await (await openMachines(home, store)).list()).map(({ name }) => name);
    const { name, formerNames } = storedIdentity(home) ?? (await firstIdentity(home, log, joined));
    const taken = [name, ...formerNames].find((each) => joined.includes(each));
    if (taken) throw new UserError(`${home.machine} names ${taken}, which is a machine that joined. Change it there.`);
    if (formerNames.length > 0) await renameInStore(store, formerNames, name);
    for (const former of formerNames) await reindexMachine(log, former, name);
    return name;
  } finally {
    await log.close();
  }
}

/**
 * Version 0.1.0 went by the host name of the moment. The record shows which names were the service's own.
 * Any other may belong to a machine that was removed, whose grants must not pass to this one.
 */
async function firstIdentity(home: Home, log: EventStore, joined: string[]): Promise<Identity> {
  const hostName = identityOf(home).name;
  const names = new Set([...(await serviceNames(log)), hostName].filter((each) => !joined.includes(each)));
  const [name = `${hostName} (service)`, ...formerNames] = names;
  storeIdentity(home, { name, formerNames });
  return { name, formerNames };
}

async function renameInStore(store: Store, from: string[], to: string): Promise<void> {
  for (const collection of NAMED_IN_VALUE) {
    const records = await store.collection(collection, z.looseObject({ machine: z.string() }));
    for (const [key, value] of await readAll(records)) {
      if (from.includes(value.machine)) await records.set(key, { ...value, machine: to });
    }
  }
  for (const collection of NAMED_IN_KEY) {
    const records = await store.collection(collection, z.unknown());
    const all = await readAll(records);
    for (const [key, value] of all) {
      const renamed = renamedKey(key, from, to);
      if (renamed === key) continue;
      if (!all.has(renamed)) await records.set(renamed, value);
      await records.delete(key);
    }
  }
}

/** A switch is kept under `desk:MACHINE`, and a late approval under `MACHINE/DIGEST`. */
function renamedKey(key: string, from: string[], to: string): string {
  if (from.some((name) => key === `desk:${name}`)) return `desk:${to}`;
  const [machine = "", digest] = key.split("/");
  return digest && from.includes(machine) ? `${to}/${digest}` : key;
}
