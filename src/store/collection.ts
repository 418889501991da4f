import Keyv, { type KeyvStoreAdapter } from "keyv";
import type * as z from "zod/mini";
import { messageOf, UserError } from "../config/errors.ts";
import type { Home } from "../config/home.ts";
import { type Database, openDatabase } from "./database.ts";
import { connect } from "./sqlite.ts";

/** Records of one kind in Keyv. There is no compare-and-set: the caller serialises changes to a key. */
export interface Collection<Value> {
  get(key: string): Promise<Value | undefined>;
  set(key: string, value: Value): Promise<void>;
  delete(key: string): Promise<boolean>;
  entries(): AsyncIterable<[key: string, value: Value]>;
}

export async function readAll<Value>(collection: Collection<Value>): Promise<Map<string, Value>> {
  const all = new Map<string, Value>();
  for await (const [key, value] of collection.entries()) all.set(key, value);
  return all;
}

export interface Store {
  collection<Value>(name: string, schema: z.ZodMiniType<Value>): Promise<Collection<Value>>;
  close(): Promise<void>;
}

interface Backend {
  /** Namespaces that share one adapter erase each other, so each call gives a new one. */
  adapter(): Promise<KeyvStoreAdapter>;
  close(): Promise<void>;
}

/** In the home's SQLite database, or in Redis where `redisUrl` is given. */
export function openStore(home: Home, redisUrl?: string): Store {
  const backend = redisUrl ? inRedis(redisUrl) : inSqlite(home);
  return {
    async collection(name, schema) {
      const keyv = new Keyv({ store: await backend.adapter(), namespace: `tapgate-${name}`, throwOnErrors: true });
      function checked(key: string, value: unknown) {
        const result = schema.safeParse(value);
        if (result.success) return result.data;
        const advice = "It was left as it is. Upgrade tapgate, or run `tapgate restore --force`.";
        throw new UserError(`The stored record ${name}/${key} cannot be read. ${advice}`, { cause: result.error });
      }
      return {
        async get(key) {
          const value: unknown = await keyv.get(key);
          return value === undefined ? undefined : checked(key, value);
        },
        async set(key, value) {
          if (!(await keyv.set(key, value))) throw new Error(`The store did not save ${name}/${key}.`);
        },
        delete: (key) => keyv.delete(key),
        async *entries() {
          for await (const [key, value] of keyv.iterator?.(keyv.namespace) ?? []) yield [key, checked(key, value)];
        },
      };
    },
    close: backend.close,
  };
}

/** All writes queue on one connection, since SQLite does not hand out its lock in order. Reads wait for none of them. */
function inSqlite(home: Home): Backend {
  const open = async () => ({ writer: await openDatabase(home.database), reader: await connect(home.database) });
  let opening: ReturnType<typeof open> | undefined;
  return {
    async adapter() {
      opening ??= open();
      const { writer, reader } = await opening;
      const query: Database["query"] = (statement, ...parameters) =>
        (statement.startsWith("SELECT") ? reader : writer).query(statement, ...parameters);
      return Object.assign(Object.create(reader), { query });
    },
    async close() {
      const opened = await opening?.catch(() => undefined);
      await opened?.reader.close();
      await opened?.writer.close();
    },
  };
}

function inRedis(url: string): Backend {
  const opened: KeyvStoreAdapter[] = [];
  return {
    async adapter() {
      const adapter = await connectRedis(url);
      opened.push(adapter);
      return adapter;
    },
    close: async () => void (await Promise.all(opened.map((adapter) => adapter.disconnect?.()))),
  };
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
