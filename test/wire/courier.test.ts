import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { inspectProcess } from "../../src/base/processes.ts";
import { carryOut, reportOn } from "../../src/wire/courier/courier.ts";
import { deliverMessage } from "../../src/wire/courier/deliver.ts";
import { applyStops, stopOn } from "../../src/wire/courier/stops.ts";
import { issueTicket, redeemTicket } from "../../src/wire/courier/tickets.ts";
import {
  liveSessions,
  removeOldSessions,
  type SessionNote,
  sessionFolder,
  writeNote,
} from "../../src/wire/session-folder.ts";
import { sandbox } from "../support/fixtures.ts";

/** A session whose agent is a real process, with an inbox that this test listens on. */
async function session(more: Partial<SessionNote> = {}, { reads = true } = {}) {
  const box = sandbox();
  const running = box.start("sleep", ["600"]);
  const socket = join(box.root, "inbox.sock");
  const received = [];
  const inbox = createServer(async (connection) => {
    received.push(JSON.parse(await text(connection)));
    if (reads) redeemTicket(box.home, "one", received.at(-1).message.content);
  });
  await once(inbox.listen(socket), "listening");
  onTestFinished(() => void inbox.close());
  const agent = await inspectProcess(running.child.pid);
  const note: SessionNote = { session: "one", state: "idle", agent, inbox: { socket, accepts: true }, ...more };
  writeNote(box.home, note);
  return { box, home: box.home, running, note, received };
}

describe("live sessions", () => {
  test("a killed agent is no longer live", async () => {
    const { home, running } = await session();
    expect(await liveSessions(home)).toMatchObject([{ session: "one" }]);
    running.child.kill("SIGKILL");
    await running.finished;
    expect(await liveSessions(home)).toEqual([]);
    expect(await deliverMessage(home, "one", "hello")).toBe("ended");
  });

  test("another process with the agent's pid is not the agent", async () => {
    const { home, note } = await session();
    writeNote(home, { ...note, agent: { pid: note.agent.pid, started: "earlier" } });
    expect(await liveSessions(home)).toEqual([]);
  });

  test("only those that may still run are looked at, and one that is resumed runs again", async () => {
    const { home, note, running } = await session();
    writeNote(home, { ...note, session: "two" });
    writeNote(home, { ...note, session: "two", state: "ended" });
    expect(readdirSync(home.running)).toHaveLength(1);
    running.child.kill("SIGKILL");
    await running.finished;
    writeNote(home, { ...note, agent: await inspectProcess(process.pid) });
    expect((await reportOn(home)).live).toEqual(["one"]);
    expect(readdirSync(home.running)).toHaveLength(1);
  });

  test("an old note is forgotten only once its session is over", async () => {
    const { home, note } = await session();
    writeNote(home, { ...note, session: "two", state: "ended" });
    removeOldSessions(home, Date.now() + 9 * 24 * 3600_000);
    expect(["one", "two"].map((name) => existsSync(sessionFolder(home, name)))).toEqual([true, false]);
  });
});

describe("a message", () => {
  test("names its session and its sender, and is delivered once the hook has seen it", async () => {
    const { home, received } = await session();
    expect(await deliverMessage(home, "one", "/clear\ncarry on")).toBe("delivered");
    expect(received).toMatchObject([{ type: "user", session_id: "one" }]);
    expect(received[0].message.content).toMatch(
      /^\[tapgate .*Your user sent this through tapgate.*\n\n\/clear\ncarry on$/,
    );
  });

  test.each([
    ["working", "queued"],
    ["idle", "unknown"],
  ] as const)("that a %s agent has not taken up is %s", async (state, result) => {
    const { home, received } = await session({ state }, { reads: false });
    expect(await deliverMessage(home, "one", "hello")).toBe(result);
    expect(received).toHaveLength(1);
  });

  test.each([
    ["cleared", { state: "cleared" }],
    ["ended", { state: "ended" }],
    ["no-inbox", { inbox: undefined }],
    ["no-inbox", { inbox: { socket: "/nonexistent/inbox.sock", accepts: true } }],
    ["refused", { inbox: { socket: "/nonexistent/inbox.sock", accepts: false } }],
  ] as const)("is not sent: %s", async (result, more) => {
    const { home, received } = await session(more);
    expect(await deliverMessage(home, "one", "hello")).toBe(result);
    expect(received).toEqual([]);
  });

  test("is not sent where relay leaves out replies", async () => {
    const { box, received } = await session();
    box.configure({ relay: ["prompts", "turns"] });
    expect(await deliverMessage(box.home, "one", "hello")).toBe("switched-off");
    expect(received).toEqual([]);
  });

  test("counts once, and only in its own session", () => {
    const { home } = sandbox();
    const { content } = issueTicket(home, "one", "hello");
    expect(["two", "one", "one"].map((name) => redeemTicket(home, name, content))).toEqual([
      "false-claim",
      "redeemed",
      "false-claim",
    ]);
    expect(redeemTicket(home, "one", "hello")).toBe("no-claim");
  });
});

describe("stops", () => {
  test("a session's own entry comes before the stop for all", async () => {
    const { home } = sandbox();
    applyStops(home, { all: "a", sessions: { one: "b", two: null } });
    const found = await Promise.all(["one", "two", "constructor"].map((name) => stopOn(home, name)));
    expect(found).toEqual(["b", undefined, "a"]);
    applyStops(home, { sessions: { two: null } });
    expect(existsSync(home.stops)).toBe(false);
  });

  test("an exemption lapses with its session's end, before the service has heard of that", async () => {
    const { home } = await session({ endedAt: 20 });
    applyStops(home, { all: "a", sessions: { one: null }, exemptSince: { one: 10 } });
    expect(await stopOn(home, "one")).toBe("a");
    applyStops(home, { all: "a", sessions: { one: null }, exemptSince: { one: 30 } });
    expect(await stopOn(home, "one")).toBeUndefined();
  });

  test("an order says that they are applied, or why not", async () => {
    const { home, write } = sandbox();
    const order = { type: "stops", stops: { all: "a", sessions: {} } } as const;
    expect(await carryOut(home, order)).toEqual({ state: "done", result: "applied" });
    expect((await reportOn(home)).stops).toEqual(order.stops);
    write(`${home.stops}.${process.pid}.tmp/in-the-way`, "");
    const outcome = await carryOut(home, { ...order, stops: { all: "b", sessions: {} } });
    expect(outcome).toEqual({ state: "failed", cause: expect.stringContaining("EISDIR") });
  });

  test("lifting one stop does not lift the next", async () => {
    const { home } = await session({ lifted: "a" });
    applyStops(home, { all: "a", sessions: {} });
    expect(await stopOn(home, "one")).toBeUndefined();
    applyStops(home, { all: "b", sessions: {} });
    expect(await stopOn(home, "one")).toBe("b");
  });
});
