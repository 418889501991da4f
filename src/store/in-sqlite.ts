import type { Home } from "../base/config/home.ts";
import type { Backend } from "./backend.ts";
import { type Database, openDatabase } from "./database.ts";
import { connect } from "./sqlite.ts";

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
