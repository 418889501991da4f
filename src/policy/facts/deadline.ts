import { Script } from "node:vm";
import { codeOf } from "../../base/errors.ts";
import { pastLimit } from "../engine/built-in-blocks.ts";
import { TOO_SLOW } from "../shell/limits.ts";
import type { Verdict } from "../verdict.ts";

const MIN_TIME_MS = 1000;
/** Enough for a slow disk. */
export const MAX_TIME_MS = 10_000;
/** The parser may read the whole text again from each of these, as in `$($($(…`. Ordinary text takes it milliseconds. */
const OPENERS = /[({`<]/g;
const SLOW_TO_PARSE = { openersTimesLength: 20_000_000, timeMs: 1500 };

const WORK = "tapgate.work";
const callWork = new Script(`globalThis[Symbol.for("${WORK}")]()`);

/**
 * The verdict, or a block where it takes too long: an agent runs the command when its hook times out.
 * Judging is synchronous, so no timer can end it. A script's timeout can, even inside the parser or a regular expression.
 */
export function judgeInTime<Result>(text: string, judge: () => Result, timeLeftMs?: number): Result | Verdict {
  const openers = text.length - text.replace(OPENERS, "").length;
  const mayBeSlow = openers * text.length > SLOW_TO_PARSE.openersTimesLength;
  // The timeout starts a thread, which can take longer than judging does.
  if (timeLeftMs === undefined && !mayBeSlow) return judge();
  const most = mayBeSlow ? SLOW_TO_PARSE.timeMs : MAX_TIME_MS;
  const timeout = Math.ceil(Math.min(Math.max(timeLeftMs ?? most, MIN_TIME_MS), most));
  Reflect.set(globalThis, Symbol.for(WORK), judge);
  try {
    return callWork.runInThisContext({ timeout, displayErrors: false });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return pastLimit(text, TOO_SLOW);
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(WORK));
  }
}
