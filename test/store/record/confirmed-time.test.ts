import { expect, test } from "vitest";
import { ConfirmedTime } from "../../../src/store/record/confirmed-time.ts";
import { openLog } from "./open-log.ts";
import { decision } from "./samples.ts";

const HOUR = 3600_000;
const DAY = 24 * HOUR;
const YEAR = 365 * DAY;
const START = Date.UTC(2024, 0, 1);

/** `serve` runs a new service for so many hours from a time on its clock, and gives the time that it last pruned by. */
async function machine() {
  const { home, log } = await openLog([decision({ at: START })]);
  async function serve(from, hours) {
    let ran = 0;
    const time = await ConfirmedTime.open(home, log, () => ran);
    let confirmed = time.read(from);
    while (ran < hours * HOUR) {
      ran += HOUR;
      confirmed = time.read(from + ran);
    }
    time.save();
    return confirmed;
  }
  return { home, log, serve };
}

test("while the clock is right, it is the clock's time", async () => {
  const { serve } = await machine();
  expect(await serve(START, 500)).toBe(START + 500 * HOUR);
});

test("starts with the clock a year ahead count only for as long as they ran, whatever they recorded", async () => {
  const { log, serve } = await machine();
  expect(await serve(START + YEAR, 0)).toBe(START);
  await log.append(decision({ at: START + YEAR }));
  expect(await serve(START + YEAR, 100)).toBe(START + 100 * HOUR);
  // The clock is put right in between, so the two spells do not add up to a trial.
  await serve(START + 100 * HOUR, 1);
  expect(await serve(START + YEAR + 101 * HOUR, 100)).toBe(START + 201 * HOUR);
});

test("a long absence is believed after a week of running, over any number of restarts", async () => {
  const { serve } = await machine();
  const back = START + 100 * DAY;
  for (let day = 0; day < 20; day++) expect(await serve(back + day * DAY, 8)).toBeLessThan(START + 7 * DAY);
  expect(await serve(back + 20 * DAY, 8)).toBe(back + 7 * DAY);
});

test("a clock that was set back is followed, and forgotten once it is right again", async () => {
  const { serve } = await machine();
  expect(await serve(0, 2)).toBe(2 * HOUR);
  expect(await serve(START + 2 * HOUR, 1)).toBe(START + HOUR);
});
