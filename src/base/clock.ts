/** The two clocks differ by less than this unless the machine slept or its time was set. */
const JUMP_MS = 500;

export interface Clock {
  /** Milliseconds since the epoch, for time stamps. It jumps when the machine's time is set. */
  now(): number;
  /** Milliseconds from an arbitrary start, for durations. It never goes back, and it counts a sleep. */
  elapsed(): number;
}

/** A monotonic clock stands still during a sleep, which shows only as a leap of the wall clock. */
export function createClock(wall: () => number, monotonic: () => number): Clock {
  let lead = wall() - monotonic();
  let slept = 0;
  return {
    now: wall,
    elapsed() {
      const ticks = monotonic();
      const leap = wall() - ticks - lead;
      lead += leap;
      if (leap > JUMP_MS) slept += leap;
      return ticks + slept;
    },
  };
}

export const systemClock = createClock(
  () => Date.now(),
  () => process.uptime() * 1000,
);

/** Milliseconds for which this process has run since the call. On a Mac every clock counts a sleep, but ticks do not. */
export function countAwakeTime(stepMs: number): () => number {
  let awakeMs = 0;
  setInterval(() => {
    awakeMs += stepMs;
  }, stepMs).unref();
  return () => awakeMs;
}
