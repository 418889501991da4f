import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApprovalWaits } from "../../../src/cli/mcp/approval-waits.ts";

const YES = { approved: true, message: "Approved" };
const NOT_YET = { approved: false, pending: true, message: expect.stringContaining("again") };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function agent(client: string) {
  const waits = new ApprovalWaits();
  const cards = [];
  const ask = (signal) => new Promise((resolve) => cards.push({ signal, approve: () => resolve(YES) }));
  /** Gives the result, or "waiting" if there is none after so many seconds. */
  async function call(seconds: number, action = "Deploy", signal = new AbortController().signal) {
    const result = waits.wait({ action, client, signal, ask });
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    return Promise.race([result, "waiting"]);
  }
  return { waits, cards, call };
}

test.each([
  ["claude-code", 110],
  ["gemini-cli-mcp-client", 590],
])("%s hears within %i s that there is no answer yet, and takes up the same card", async (client, seconds) => {
  const { cards, call } = agent(client);
  expect([await call(seconds), await call(seconds)]).toEqual([NOT_YET, NOT_YET]);
  expect(cards).toMatchObject([{ signal: { aborted: false } }]);
  cards[0].approve();
  expect(await call(0)).toEqual(YES);
});

test("any other client waits in one call", async () => {
  expect(await agent("a script").call(3000)).toBe("waiting");
});

test("an approval serves its own action, once", async () => {
  const { cards, call } = agent("claude-code");
  await call(110);
  cards[0].approve();
  expect([await call(0, "Deploy twice"), await call(0), await call(0)]).toEqual(["waiting", YES, "waiting"]);
  expect(cards).toHaveLength(3);
});

test.each([
  ["does not come back", () => vi.advanceTimersByTimeAsync(120_000)],
  ["goes away", ({ waits }) => waits.close()],
  ["cancels its next call", ({ call }) => call(0, "Deploy", AbortSignal.abort())],
])("the card is withdrawn when the agent %s, and its answer is kept for nobody", async (_, leave) => {
  const claude = agent("claude-code");
  await claude.call(110);
  await leave(claude);
  expect(claude.cards[0].signal.aborted).toBe(true);
  claude.cards[0].approve();
  expect(await claude.call(0)).toBe("waiting");
});
