import { Script } from "node:vm";
import { codeOf } from "./errors.ts";

const WORK = "tapgate.work";
const callWork = new Script(`globalThis[Symbol.for("${WORK}")]()`);

/** No timer can end synchronous work. A script's timeout can, even inside a parser or a regular expression. */
export function runWithin<Result>(timeoutMs: number, work: () => Result, ifLate: () => Result): Result {
  Reflect.set(globalThis, Symbol.for(WORK), work);
  try {
    return callWork.runInThisContext({ timeout: Math.ceil(timeoutMs), displayErrors: false });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return ifLate();
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(WORK));
  }
}
