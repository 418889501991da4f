import { once } from "node:events";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { inspectProcess } from "../../src/base/processes.ts";
import { deliverMessage } from "../../src/wire/courier/deliver.ts";
import { liveSessions, type SessionNote, sessionFolder, writeNote } from "../../src/wire/courier/notes.ts";
import { drainSessionEvents, queueSessionEvent } from "../../src/wire/courier/outbox.ts";
import { applyStops, stopOn } from "../../src/wire/courier/stops.ts";
import { issueTicket, redeemTicket } from "../../src/wire/courier/tickets.ts";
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
    expect(await liveSessions(home)).toEqual(["one"]);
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

  test("an old note is forgotten only once its session is over", async () => {
    const { home, note } = await session();
    writeNote(home, { ...note, session: "two", state: "ended" });
    for (const name of ["one", "two"]) utimesSync(sessionFolder(home, name), 0, 0);
    await liveSessions(home);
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

  test("lifting one stop does not lift the next", async () => {
    const { home } = await session({ lifted: "a" });
    applyStops(home, { all: "a", sessions: {} });
    expect(await stopOn(home, "one")).toBeUndefined();
    applyStops(home, { all: "b", sessions: {} });
    expect(await stopOn(home, "one")).toBe("b");
  });
});

describe("the outbox", () => {
  const event = { agent: "claude", session: "one", project: "/p", at: 1, event: "started" } as const;

  test("keeps an event until it is handled, and skips a damaged one", async () => {
    const { home, write } = sandbox();
    write(join(home.outbox, "0.json"), "{");
    queueSessionEvent(home, event);
    await expect(drainSessionEvents(home, () => Promise.reject(new Error("down")))).rejects.toThrow("down");
    const handled = [];
    await drainSessionEvents(home, async (each) => void handled.push(each));
    expect(handled).toEqual([event]);
    expect(readdirSync(home.outbox)).toEqual([]);
  });

  test("does not grow without end", () => {
    const { home } = sandbox();
    for (let count = 0; count < 210; count++) queueSessionEvent(home, event);
    expect(readdirSync(home.outbox)).toHaveLength(200);
  });
});
