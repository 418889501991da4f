import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../../src/store/sqlite.ts";
import { sandbox } from "../support/fixtures.ts";
import { gate } from "../support/gate.ts";
import { built, until } from "../support/sandbox.ts";
import { decisions, startService } from "../support/service.ts";

const INSTALL = "npm install express";

test.runIf(process.platform === "linux")(
  "on a full disk no approval counts, a denial does, and all is recorded later",
  async () => {
    const { box, telegram, service, ask, run } = await gate();
    const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${service.child.pid}`, `--fsize=${bytes}:`]);
    const kept = await ask("frob kept");
    const refused = await ask("frob refused");
    limitFiles("0");

    expect(await telegram.tap(kept.card, "Approve")).toMatch(/could not be stored, so it does not count/);
    await telegram.tap(refused.card, "Deny");
    expect((await refused.answer).reason).toContain("denied");
    expect((await run("frob new").answer).reason).toMatch(/unreachable.*SQLITE/);
    expect(await service.status()).toMatchObject({
      ok: false,
      pending: 1,
      problems: [expect.stringContaining("SQLITE")],
    });

    limitFiles("unlimited");
    await telegram.tap(kept.card, "Approve");
    expect((await kept.answer).decision).toBe("allow");
    await until("the record", async () => (await decisions(box)).length === 3);
    expect((await decisions(box)).map(({ outcome }) => outcome)).toEqual(["denied", "unreachable", "approved"]);
  },
);

test("while another program locks the database an approval does not count, and afterwards it does", async () => {
  const { box, telegram, ask } = await gate();
  const { card, answer, child } = await ask(INSTALL);
  await telegram.ask("help");
  const other = await connect(box.home.database);
  await other.query("BEGIN EXCLUSIVE");
  expect(await telegram.tap(card, "Approve")).toMatch(/does not count/);
  expect(child.exitCode).toBeNull();
  await other.close();
  await telegram.tap(card, "Approve");
  expect((await answer).decision).toBe("allow");
});

test("an Always that could not be stored leaves no grant", async () => {
  const { box, telegram, ask } = await gate();
  const { card } = await ask(INSTALL);
  const other = await connect(box.home.database);
  await other.query(`CREATE TRIGGER fault BEFORE UPDATE ON keyv WHEN new.key LIKE '%open-requests%'
    BEGIN SELECT RAISE(ABORT, 'no room'); END`);
  await other.close();
  expect(await telegram.tap(card, "Always")).toMatch(/does not count/);
  expect((await telegram.ask("rules")).text).toMatch(/No grants/);
});

test("a hook waits for a service that is busy storing other requests", async () => {
  const { box, telegram, run } = await gate();
  await telegram.ask("help");
  const other = await connect(box.home.database);
  await other.query("BEGIN EXCLUSIVE");
  // Each takes five seconds to fail, so the last is still in line when a silent service would have been given up.
  const hooks = ["one", "two", "three"].map((word) => run(`frob ${word}`));
  await until("two to fail", () => hooks.filter(({ child }) => child.exitCode !== null).length >= 2);
  await other.close();
  await telegram.tap(await telegram.card(), "Approve");
  expect(await Promise.all(hooks.map(({ answer }) => answer))).toContainEqual(expect.objectContaining({ code: 0 }));
});

test("the machine commands leave a database from a newer version alone", async () => {
  const box = sandbox();
  const newer = await connect(box.home.database);
  await newer.query("PRAGMA user_version = 99");
  await newer.close();
  const before = readFileSync(box.home.database);
  expect((await box.cli(["machine", "add", "server"])).stderr).toContain("newer tapgate");
  expect(readFileSync(box.home.database).equals(before)).toBe(true);
});

test("the service refuses a damaged database and leaves it as it is", async () => {
  const box = sandbox();
  const damage = "not a database ".repeat(500);
  box.write(box.home.database, damage);
  expect(await box.cli(["serve"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/tapgate\.db.*damaged/) });
  expect(readFileSync(box.home.database, "utf8")).toBe(damage);
});

test("the service names a home that it cannot write", async () => {
  const box = sandbox();
  mkdirSync(box.home.dir, { mode: 0o500 });
  // Root may write anywhere, so it gives that up.
  const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : ["env"];
  const { code, stderr } = await box.start(asUser[0], [...asUser.slice(1), process.execPath, built("cli.js"), "serve"])
    .finished;
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/^tapgate: Cannot open .*writable[^\n]*\n$/),
  });
});

test.each([
  ["a port in use", (port: string) => ({ TAPGATE_PORT: port }), /Cannot listen on 127\.0\.0\.1:\d+\. Set TAPGATE_PORT/],
  ["plain HTTP beyond loopback", () => ({ TAPGATE_BIND: "0.0.0.0" }), /TAPGATE_PRIVATE_NETWORK/],
  ["a home too long for a socket", (_, root: string) => ({ TAPGATE_HOME: join(root, "x".repeat(120)) }), /too long/],
])("the service refuses %s", async (_, envFor, message) => {
  const box = sandbox();
  const { origin } = await startService(sandbox());
  const env = envFor(new URL(origin).port, box.root);
  expect(await box.cli(["serve"], { env })).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});
