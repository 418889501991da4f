import { onTestFinished } from "vitest";
import { EventStore } from "../../../src/store/record/event-store.ts";
import { sandbox } from "../../support/fixtures.ts";

/** A sandbox whose log is open, and holds `events`, until the test ends. */
export async function openLog(events = [], box = sandbox()) {
  const log = await EventStore.open(box.home.database);
  onTestFinished(() => log.close().catch(() => {}));
  await log.appendAll(events, "laptop");
  return { box, home: box.home, log };
}

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}
