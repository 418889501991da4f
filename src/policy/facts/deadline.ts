import { runWithin } from "../../base/run-within.ts";
import { pastLimit } from "../engine/built-in-blocks.ts";
import { TOO_SLOW } from "../shell/limits.ts";
import type { Verdict } from "../verdict.ts";

const MIN_TIME_MS = 1000;
/** Enough for a slow disk. */
export const MAX_TIME_MS = 10_000;
/** The parser may read the whole text again from each of these, as in `$($($(…`. Ordinary text takes it milliseconds. */
const OPENERS = /[({`<]/g;
const SLOW_TO_PARSE = { openersTimesLength: 20_000_000, timeMs: 1500 };

/** The verdict, or a block where it takes too long: an agent runs the command when its hook times out. */
export function judgeInTime<Result>(text: string, judge: () => Result, timeLeftMs?: number): Result | Verdict {
  const openers = text.length - text.replace(OPENERS, "").length;
  const mayBeSlow = openers * text.length > SLOW_TO_PARSE.openersTimesLength;
  // The timeout starts a thread, which can take longer than judging does.
  if (timeLeftMs === undefined && !mayBeSlow) return judge();
  const most = mayBeSlow ? SLOW_TO_PARSE.timeMs : MAX_TIME_MS;
  const timeoutMs = Math.min(Math.max(timeLeftMs ?? most, MIN_TIME_MS), most);
  return runWithin<Result | Verdict>(timeoutMs, judge, () => pastLimit(text, TOO_SLOW));
}
