import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLine } from "../../src/base/json-line.ts";
import { appendToSpool } from "../../src/wire/spool.ts";
import { deliverSpool } from "../../src/wire/spool-delivery.ts";
import { decision } from "../store/record/samples.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { joinMachine } from "../support/machines.ts";
import { decisions, startHook } from "../support/service.ts";

const session = (box, hook_event_name) => startHook(box, { hook_event_name, session_id: "s", cwd: box.project }).answer;

/** One attempt over a link that carries only so many bytes before the hook's time is up. */
function deliverSlowly(home, received, bytes) {
  const time = new AbortController();
  async function deliver(lines) {
    bytes -= lines.length;
    if (bytes < 0) time.abort();
    time.signal.throwIfAborted();
    received.push(...lines.match(/(?<="id":")\w+/g));
  }
  return deliverSpool(home, { deliver }, time.signal);
}

test.each([20_000, 200_000])("a backlog crosses a link of %i bytes an attempt, each event once", async (bytes) => {
  const { home } = sandbox();
  const events = Array.from({ length: 3000 }, () => decision());
  for (const event of events) appendToSpool(home, event);
  const received = [];
  const states = [];
  while (states.length < 100 && states.at(-1) !== "done")
    states.push((await deliverSlowly(home, received, bytes)).state);
  expect(new Set(states)).toEqual(new Set(["unfinished", "done"]));
  expect(received).toEqual(events.map(({ id }) => id));
  expect(readdirSync(home.spool)).toEqual([]);
});

test("a link that carries nothing in time is reported", async () => {
  const { home } = sandbox();
  appendToSpool(home, decision());
  expect(await deliverSlowly(home, [], 0)).toMatchObject({ warning: expect.stringContaining("in time") });
});

test("huge lines in an older hook's spool, whole or torn, hold up none of their neighbours", async () => {
  const { box, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  const huge = jsonLine(decision({ id: "huge", at: 2, command: "x".repeat(17e6) }));
  const [before, after] = [1, 3].map((at) => jsonLine(decision({ id: `at-${at}`, at })));
  const { spool } = server.box.home;
  server.box.write(join(spool, "sealed-old.jsonl"), [before, huge, huge.slice(0, -100), after].join("\n"));
  for (let attempt = 0; attempt < 10 && readdirSync(spool).length > 0; attempt++)
    await session(server.box, "SessionEnd");
  const ids = (await decisions(box)).map(({ id }) => id);
  expect(ids).toEqual(["at-1", "huge", "at-3"]);
  expect((await box.cli(["log", "--notices"])).stdout).toContain("Could not read 1 of");
});

test("a failed delivery is shown at an ask, at the next session and by doctor, until one succeeds", async () => {
  const { box, service } = await gate();
  const server = await joinMachine(box, service.origin, "server");
  await box.cli(["machine", "remove", "server"]);
  await server.run("ls").answer;
  const warning = /could not deliver this machine's records.*revoked/;
  expect((await server.run("npm publish").answer).stdout).toMatch(warning);
  expect((await session(server.box, "SessionStart")).stdout).toMatch(warning);
  expect((await server.box.cli(["doctor"])).stdout).toMatch(/warn .* KB of this machine's records could not be/);

  const input = (await box.cli(["machine", "add", "server"])).stdout;
  await server.box.cli(["machine", "join", service.origin], { input });
  expect((await session(server.box, "SessionStart")).stdout).not.toMatch(warning);
  expect((await server.box.cli(["doctor"])).stdout).not.toContain("could not be delivered");
  expect(await decisions(box)).toMatchObject([{ command: "ls" }, { command: "npm publish" }]);
});
