import { EventStore } from "../../src/store/record/event-store.ts";
import { DAY_MS } from "../../src/store/record/periods.ts";
import { decision, step } from "../store/record/samples.ts";

const BATCH = 5000;
const ASKED = ["approved", "approved", "approved", "denied", "expired"];

/** The hardest case for stats and export: every event is a decision, and all lie within the last 30 days. */
export async function writeHistory(databasePath: string, events: number): Promise<void> {
  const log = await EventStore.open(databasePath);
  const start = Date.now() - 29 * DAY_MS;
  for (let first = 0; first < events; first += BATCH) {
    const indexes = Array.from({ length: Math.min(BATCH, events - first) }, (_, offset) => first + offset);
    const batch = indexes.map((index) => sample(index, start + Math.floor((index / events) * 29 * DAY_MS)));
    await log.appendAll(batch, `machine-${(first / BATCH) % 3}`);
  }
  await log.close();
}

/** One decision in ten asks. */
function sample(index: number, at: number) {
  const common = {
    at,
    agent: index % 7 === 0 ? "codex" : "claude",
    session: `session-${Math.floor(index / 400)}`,
    project: `/srv/project-${index % 13}`,
    call: `call-${index}`,
    steps: [step({ at }), step({ at, kind: "extraction", name: "subjects" })],
  };
  if (index % 10 > 0) return decision({ ...common, command: `rg -n "name${index}" src/module-${index % 997} | head` });
  const name = `package-${index % 9973}`;
  return decision({
    ...common,
    outcome: ASKED[(index / 10) % ASKED.length],
    command: `npm install ${name}`,
    pattern: `npm install ${name}`,
    subjects: [{ kind: "package", value: name }],
    waitedMs: (index * 7919) % 120_001,
  });
}
