import { expect, onTestFinished, test } from "vitest";
import { defaultConfig } from "../../../src/base/config/config.ts";
import { Channels } from "../../../src/service/approvals/channels.ts";
import { Sessions } from "../../../src/service/sessions/sessions.ts";
import { plainText } from "../../../src/service/view/blocks.ts";
import { openStore } from "../../../src/store/collection.ts";
import { sandbox } from "../../support/fixtures.ts";

const REF = { machine: "laptop", session: "session-1" };
const GRACE_SECONDS = 30;

/** A session whose agent says that it waits, with no card and no notice from its hook. */
async function atDialog() {
  const store = openStore(sandbox().home);
  onTestFinished(() => store.close());
  let now = 0;
  const told: string[] = [];
  const channels = new Channels(() => {});
  channels.add({ attended: () => false, notify: async ({ blocks }) => void told.push(plainText(blocks)) });
  const sessions = await Sessions.open(store, {
    channels,
    clock: { now: () => now, elapsed: () => now },
    config: () => ({ ...defaultConfig(), deskGraceSeconds: GRACE_SECONDS }),
    report() {},
  });
  sessions.take({ ...REF, agent: "claude", project: "/shop", at: now, event: "prompted" }, REF.machine);
  const says = (activity: "waiting" | "busy") =>
    sessions.setLive(REF.machine, { live: [REF.session], activity: { [REF.session]: activity } });
  says("waiting");
  function noticesAfter(seconds: number) {
    now += seconds * 1000;
    sessions.tellDue();
    return told;
  }
  return { sessions, says, noticesAfter };
}

test("a wait that nothing explains is told of once whoever is at the terminal has had their time", async () => {
  const { noticesAfter } = await atDialog();
  expect(noticesAfter(GRACE_SECONDS)).toEqual([]);
  expect(noticesAfter(GRACE_SECONDS)).toEqual([expect.stringMatching(/Waiting at its own prompt.*Only its terminal/s)]);
});

test.each(["its hook tells of it", "it is answered"])("it brings no notice where %s in that time", async (how) => {
  const { sessions, says, noticesAfter } = await atDialog();
  noticesAfter(GRACE_SECONDS);
  if (how === "it is answered") says("busy");
  else sessions.setWaiting(REF, true);
  expect(noticesAfter(600)).toEqual([]);
});
