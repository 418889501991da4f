import type { Home } from "../base/config/home.ts";
import { codeOf, UserError } from "../base/errors.ts";
import { connect } from "./sqlite.ts";

const LOCK_WAIT_MS = 300;

/**
 * Claims the home for one process and returns the function that releases it. The claim is an SQLite lock,
 * which the system drops however the process ends, so none is ever stale.
 */
export async function lockHome(home: Home): Promise<() => Promise<void>> {
  try {
    const connection = await connect(home.lock, LOCK_WAIT_MS);
    await connection.query("BEGIN EXCLUSIVE").catch(async (error: unknown) => {
      await connection.close();
      throw error;
    });
    return () => connection.close();
  } catch (error) {
    if (codeOf(error instanceof UserError ? error.cause : error) !== "SQLITE_BUSY") throw error;
    throw new UserError(`A tapgate service is already running on ${home.dir}. Stop it first.`);
  }
}
