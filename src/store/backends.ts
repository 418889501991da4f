import type { KeyvStoreAdapter } from "keyv";
import type { Home } from "../base/config/home.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { within } from "../base/time-limit.ts";
import { type Database, openDatabase } from "./database.ts";
import { connect } from "./sqlite.ts";

const PATIENCE_MS = 5000;

/** Where Keyv keeps its records. */
interface Backend {
  /** Namespaces that share one adapter erase each other, so each call gives a new one. */
  adapter(): Promise<KeyvStoreAdapter>;
  close(): Promise<void>;
}

/** All writes queue on one connection, since SQLite does not hand out its lock in order. Reads wait for none of them. */
export function inSqlite(home: Home): Backend {
  const open = async () => ({ writer: await openDatabase(home.database), reader: await connect(home.database) });
  let opening: ReturnType<typeof open> | undefined;
  return {
    async adapter() {
      opening ??= open();
      const { writer, reader } = await opening;
      // Each collection listens for the one connection's errors, and Node would warn of a leak at the eleventh.
      reader.setMaxListeners(0);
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

export function inRedis(url: string): Backend {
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
  const { host } = new URL(url);
  // Without the offline queue, a write fails at once while Redis is away, rather than hanging a tap.
  const adapter = new KeyvRedis(
    { url, disableOfflineQueue: true },
    { throwOnErrors: true, connectionTimeout: PATIENCE_MS },
  );
  adapter.on("error", () => {});
  await adapter.getClient().catch((error: unknown) => {
    throw new UserError(`Cannot reach Redis at ${host}: ${messageOf(error)}. Check TAPGATE_STORE.`);
  });
  // A Redis that is connected but silent would hang a tap, and with it every later one.
  for (const method of ["get", "set", "delete"] as const) {
    const call = adapter[method].bind(adapter) as (...values: unknown[]) => Promise<never>;
    adapter[method] = (...values: unknown[]) =>
      within(PATIENCE_MS, call(...values)).catch((error: unknown) => {
        throw new UserError(`Cannot use Redis at ${host}: ${messageOf(error)}.`, { cause: error });
      });
  }
  return adapter;
}
