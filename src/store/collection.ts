import Keyv, { type KeyvStoreAdapter } from "keyv";
import type * as z from "zod/mini";
import { messageOf, UserError } from "../config/errors.ts";
import type { Home } from "../config/home.ts";
import { connect } from "./sqlite.ts";

/** Records of one kind in Keyv. There is no compare-and-set: the caller serialises changes to a key. */
export interface Collection<Value> {
  get(key: string): Promise<Value | undefined>;
  set(key: string, value: Value): Promise<void>;
  delete(key: string): Promise<boolean>;
  entries(): AsyncIterable<[key: string, value: Value]>;
}

export interface Store {
  collection<Value>(name: string, schema: z.ZodMiniType<Value>): Promise<Collection<Value>>;
  close(): Promise<void>;
}

/** In the home's SQLite database, or in Redis where `redisUrl` is given. */
export function openStore(home: Home, redisUrl?: string): Store {
  const opened: Keyv[] = [];
  return {
    async collection(name, schema) {
      // Namespaces that share one adapter erase each other, so each gets its own.
      const adapter = await (redisUrl ? connectRedis(redisUrl) : connectSqlite(home));
      const keyv = new Keyv({ store: adapter, namespace: `tapgate-${name}`, throwOnErrors: true });
      opened.push(keyv);
      return {
        async get(key) {
          const value: unknown = await keyv.get(key);
          return value === undefined ? undefined : schema.parse(value);
        },
        async set(key, value) {
          if (!(await keyv.set(key, value))) throw new Error(`The store did not save ${name}/${key}.`);
        },
        delete: (key) => keyv.delete(key),
        async *entries() {
          for await (const [key, value] of keyv.iterator?.(keyv.namespace) ?? []) yield [key, schema.parse(value)];
        },
      };
    },
    async close() {
      await Promise.all(opened.map((keyv) => keyv.disconnect()));
    },
  };
}

async function connectSqlite(home: Home): Promise<KeyvStoreAdapter> {
  const connection = await connect(home.database);
  await connection.query("PRAGMA journal_mode = WAL");
  return connection;
}

async function connectRedis(url: string): Promise<KeyvStoreAdapter> {
  const { default: KeyvRedis } = await import("@keyv/redis").catch(() => {
    throw new UserError("TAPGATE_STORE needs Keyv's Redis adapter. Run `npm install @keyv/redis@5.1` beside tapgate.");
  });
  // Without the offline queue, a write fails at once while Redis is away, rather than hanging a tap.
  const adapter = new KeyvRedis({ url, disableOfflineQueue: true }, { throwOnErrors: true, connectionTimeout: 5000 });
  adapter.on("error", () => {});
  await adapter.getClient().catch((error: unknown) => {
    throw new UserError(`Cannot reach Redis at ${new URL(url).host}: ${messageOf(error)}. Check TAPGATE_STORE.`);
  });
  return adapter;
}
