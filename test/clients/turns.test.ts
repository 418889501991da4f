// What each real client tells of its turns, and how it takes a stop. No service runs: the hook needs none for either.
import { describe, expect, test } from "vitest";
import { inspectProcess } from "../../src/base/processes.ts";
import { applyStops } from "../../src/wire/courier/stops.ts";
import { readNote } from "../../src/wire/session-folder.ts";
import { until } from "../support/sandbox.ts";
import { sessionEvents } from "../support/sessions.ts";
import { gatedAgent } from "./agent.ts";
import { programs } from "./clients.ts";

const ENDS_TURN = ["claude", "droid", "gemini", "opencode"];
const FAILURES = {
  claude: /Credit balance/,
  copilot: /Credit balance/,
  opencode: /Credit balance/,
  codex: /exited before/,
  gemini: /exited before/,
};

/** A tool that the gate has no opinion on. */
const OTHER_TOOLS = {
  claude: { name: "CronList", input: {} },
  droid: { name: "TodoWrite", input: { todos: "1. [pending] a test" } },
  codex: { name: "list_agent_models", input: {} },
  gemini: { name: "google_web_search", input: { query: "a test" } },
  copilot: { name: "list_bash", input: {} },
  opencode: { name: "todowrite", input: { todos: [] } },
};

describe.each(Object.keys(programs))("%s", (name) => {
  test("a headless run is reported, and none of it counts as typed", async () => {
    const { box, run } = await gatedAgent(name);
    await run([]);
    const events = await sessionEvents(box).all();
    // `droid exec` tells of no prompt.
    const prompt = name === "droid" ? [] : [{ event: "prompted", text: "go", typed: false }];
    const finished = name === "copilot" ? { event: "finished" } : { event: "finished", text: "done" };
    expect(events).toMatchObject([{ event: "started" }, ...prompt, finished, { event: "ended" }]);
    expect(events.every(({ headless }) => headless)).toBe(true);
  });

  test.runIf(name in FAILURES)("an API failure is reported", async () => {
    const { box, start, model } = await gatedAgent(name);
    model.fail("Credit balance too low");
    await start([]).finished;
    const endings = (await sessionEvents(box).all()).filter(({ event }) => ["failed", "finished"].includes(event));
    expect(endings).not.toEqual([]);
    for (const ending of endings)
      expect(ending).toMatchObject({ event: "failed", text: expect.stringMatching(FAILURES[name]) });
  });

  test("a stop halts a command that a rule allows", async () => {
    const { box, start, touch, made, model, expectOutcomes } = await gatedAgent(name, { allow: ["touch marker"] });
    applyStops(box.home, { all: "stop-1", sessions: {} });
    await start([touch]).finished;
    await expectOutcomes("blocked");
    expect(made()).toBe(false);
    expect(model.finished()).toBe(!ENDS_TURN.includes(name));
    expect(await sessionEvents(box).all()).not.toContainEqual(expect.objectContaining({ event: "failed" }));
  });

  test("a stop halts a tool that the gate otherwise leaves alone", async () => {
    const { box, start, expectOutcomes } = await gatedAgent(name);
    applyStops(box.home, { all: "stop-1", sessions: {} });
    await start([OTHER_TOOLS[name]]).finished;
    await expectOutcomes("blocked");
  });
});

describe.each(
  [
    ["gemini", ["-m", "gemini-2.5-flash"], "Type your message"],
    ["copilot", [], "/ commands"],
    ["opencode", [], "Ask anything"],
  ].filter(([name]) => name in programs),
)("%s at a terminal", (name, args, ready) => {
  test("a typed prompt lifts a stop, and the last message is reported", async () => {
    const { box, open } = await gatedAgent(name);
    applyStops(box.home, { all: "stop-1", sessions: {} });
    const terminal = open([], args);
    await terminal.shows(ready);
    await terminal.submit("hello");
    const events = sessionEvents(box);
    expect(await events.nth("prompted")).toMatchObject({ typed: true, lifted: "stop-1", headless: false });
    expect(await events.nth("finished")).toMatchObject({ text: "done" });

    await terminal.submit("/exit");
    const { agent } = readNote(box.home, (await events.nth("ended")).session);
    await until("the agent to exit", async () => !(await inspectProcess(agent.pid)));
  });
});
