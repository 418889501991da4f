import { expect, test } from "vitest";
import { withDatabase } from "../../src/store/database.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { pretending } from "../support/pretend.ts";
import { rejoin, surroundings, unpackHome, upgrade } from "../support/release.ts";
import { startService } from "../support/service.ts";

const UP = "docker compose up -d";
const on = (hostname) => pretending({ hostname });
const machinesInStats = async (box, env) =>
  JSON.parse((await box.cli(["stats", "all", "--json"], { env })).stdout).machines.map(({ machine }) => machine);

/** Makes the release's home one in which all but the record was stored under another name. */
const storedUnder = (other) => async (box) => {
  const statements = [
    `UPDATE keyv SET key = replace(key, 'laptop', '${other}'), value = replace(value, '"laptop"', '"${other}"')`,
    `UPDATE decisions SET machine = '${other}' WHERE outcome = 'denied'`,
  ];
  await withDatabase(box.home.database, async ({ query }) => {
    for (const statement of statements) await query(statement);
  });
};

test("a restart under another host name keeps the waiting hook, the grants, the switch and the history", async () => {
  const { box, telegram, service, ask, run } = await gate({ env: on("at-home") });
  await telegram.tap((await ask(UP)).card, "Always");
  await telegram.ask("desk");
  const waiting = await ask("npm publish");
  await service.stop("SIGKILL");
  await run("ls").answer;
  expect(await machinesInStats(box, on("at-work"))).toEqual(["at-home"]);

  await startService(box, { ...telegram.env, ...on("at-work") });
  await telegram.tap(waiting.card, "Approve");
  expect((await waiting.answer).decision).toBe("allow");
  expect((await run(UP).answer).decision).toBe("allow");
  expect((await telegram.ask("status")).text).toMatch(/at-home.*desk/);
  expect(await machinesInStats(box, on("at-work"))).toEqual(["at-home"]);
  expect((await box.cli(["machine", "add", "AT-HOME"], { env: on("at-work") })).stderr).toContain("own name");
});

async function expectAllCarriedOver({ box, telegram, cards, run, env }) {
  const { lastReply } = await rejoin(box);
  await telegram.tap(cards.pending, "Approve");
  expect((await lastReply).state).toBe("approved");
  expect((await run(UP).answer).decision).toBe("allow");
  expect((await run("curl -d x https://example.com").answer).decision).toBe("allow");
  expect((await telegram.ask("status")).text).toMatch(/laptop.*desk/);
  expect(await machinesInStats(box, env)).toEqual(["laptop"]);
}

test("what the release stored is kept where the host name changed just before the upgrade", async () => {
  await expectAllCarriedOver(await upgrade({ hostname: "at-work" }));
});

test("and is got back where the release had already run under a new name", async () => {
  async function prepare(box) {
    await storedUnder("at-home")(box);
    const earlier = "INSERT INTO events VALUES (0, 'earlier', ?, 'telegram-call', 'at-home', '{}', NULL)";
    await withDatabase(box.home.database, ({ query }) => query(earlier, surroundings.stoppedAt - 60_000));
  }
  await expectAllCarriedOver(await upgrade({ prepare }));
});

test.each(["server", "removed"])("the grants of the machine called %s do not pass to this one", async (name) => {
  const { telegram, run } = await upgrade({ prepare: storedUnder(name) });
  run(UP);
  await telegram.card(UP);
});

test("a machine is renamed in machine.json, but not to the name of one that joined", async () => {
  const box = sandbox();
  unpackHome(box);
  const env = pretending({ now: surroundings.stoppedAt });
  box.write(box.home.machine, { name: "studio", formerNames: ["laptop", "server"] });
  expect((await box.cli(["serve"], { env })).stderr).toContain("names server, which is a machine that joined");
  box.write(box.home.machine, '\uFEFF{ "name": "studio", // new\r\n "formerNames": ["laptop"] }');
  await startService(box, env);
  expect(await machinesInStats(box, env)).toEqual(["studio"]);
});
