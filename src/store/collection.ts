import Keyv from "keyv";
import type * as z from "zod/mini";
import type { Home } from "../base/config/home.ts";
import { UserError } from "../base/errors.ts";
import { inRedis, inSqlite } from "./backends.ts";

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
