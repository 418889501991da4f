import { closeSync, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { KeyvSqlite } from "@keyv/sqlite";
import { makePrivateFolder, PRIVATE_FILE } from "../base/config/home.ts";
import { codeOf, messageOf, UserError } from "../base/errors.ts";

const BUSY_TIMEOUT_MS = 5000;
/** Without a limit, the write-ahead log stays as large as the largest change ever made. */
const JOURNAL_BYTES = 8 * 1024 * 1024;

/** One connection. Keyv's adapter is the only SQLite build in the package, so plain SQL goes through it too. */
export async function connect(path: string, busyTimeout = BUSY_TIMEOUT_MS) {
  const Adapter = await loadAdapter();
  try {
    makePrivateFolder(dirname(path));
    // SQLite would make it readable by all. Closing a file that is already open would drop this process's locks on it.
    if (!existsSync(path)) closeSync(openSync(path, "a", PRIVATE_FILE));
    // The iterator is quadratic in the number of its pages.
    const connection = new Adapter({ uri: `sqlite://${path}`, busyTimeout, iterationLimit: 5000 });
    // The same error also rejects the query below.
    connection.on("error", () => {});
    await connection.query("PRAGMA synchronous = FULL");
    await connection.query(`PRAGMA journal_size_limit = ${JOURNAL_BYTES}`);
    return connection;
  } catch (error) {
    throw new UserError(`Cannot open ${path}: ${messageOf(error)}. ${adviceFor(error)}`, { cause: error });
  }
}

function adviceFor(error: unknown): string {
  switch (codeOf(error)) {
    case "SQLITE_CORRUPT":
    case "SQLITE_NOTADB":
      return "It is damaged and was left as it is. Move it away, then start afresh or run `tapgate restore`.";
    case "SQLITE_BUSY":
      return "Another program has locked it; close that one.";
    default:
      return "Check that the folder is writable and the disk has room.";
  }
}

async function loadAdapter(): Promise<typeof KeyvSqlite> {
  try {
    return (await import("@keyv/sqlite")).KeyvSqlite;
  } catch (error) {
    const cause = messageOf(error).split("\n")[0];
    throw new UserError(
      `SQLite's native module did not load (${cause}). Run \`npm rebuild sqlite3\` where tapgate is installed.`,
    );
  }
}
