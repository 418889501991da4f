import { expect, onTestFinished, test } from "vitest";
import { makePrivateFolder } from "../../src/base/config/home.ts";
import { Quiet } from "../../src/service/quiet.ts";
import { openStore } from "../../src/store/collection.ts";
import { sandbox } from "../support/fixtures.ts";

function open() {
  const { home } = sandbox();
  makePrivateFolder(home.dir);
  const store = openStore(home);
  onTestFinished(() => store.close());
  return Quiet.open(store);
}

test.each([
  ["22-07 UTC", ["01-10T22:00", "01-10T00:00", "01-10T06:59"], ["01-10T21:59", "01-10T07:00"]],
  ["9:30 – 24 UTC", ["01-10T09:30", "01-10T23:59"], ["01-10T09:29", "01-10T00:00"]],
  ["13-14 Europe/Berlin", ["01-10T12:30", "07-10T11:30"], ["01-10T11:30", "07-10T12:30"]],
])("daily hours of %s hold by that zone's clock", async (words, inside, outside) => {
  const quiet = await open();
  await quiet.set(words);
  expect([...inside, ...outside].filter((time) => quiet.holds(Date.parse(`2027-${time}Z`)))).toEqual(inside);
});

test("a span runs out and leaves the daily hours, and off ends both", async () => {
  const quiet = await open();
  const noon = Date.parse("2027-01-10T12:00Z");
  await quiet.set("22-07 UTC");
  await quiet.set("1.5H", noon);
  expect(quiet.describe(noon)).toBe("Quiet until 2027-01-10 13:30, and every day from 22:00 to 07:00 (UTC time).");
  expect([89, 90, 600].map((minutes) => quiet.holds(noon + minutes * 60_000))).toEqual([true, false, true]);
  await quiet.set("Off");
  expect([quiet.holds(noon), quiet.describe(noon)]).toEqual([false, undefined]);
});

test.each(["soon", "8", "25-07", "22:60-07", "7-07", "-8h", "22-07 Mars/Base"])("%s changes nothing", async (words) => {
  const quiet = await open();
  await expect(quiet.set(words)).rejects.toThrow(/quiet 22-07|time zone/);
  expect(quiet.describe()).toBeUndefined();
});
