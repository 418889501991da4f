import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { create as createTar } from "tar";
import { expect, onTestFinished, test } from "vitest";
import { exportArchive, exportCsv } from "../../../src/service/archive/export.ts";
import { storedGrants } from "../../../src/service/archive/stored-grants.ts";
import { withDatabase } from "../../../src/store/database.ts";
import { lockHome } from "../../../src/store/lock.ts";
import { withLog } from "../../../src/store/record/spool-reader.ts";
import { collect, openLog } from "../../store/record/open-log.ts";
import { decision, grant, step, telegramCall } from "../../store/record/samples.ts";
import { sandbox } from "../../support/fixtures.ts";
import { atTerminal } from "../../support/pty.ts";

const POLICY = '{\r\n  // Ours.\r\n  "allow": ["make *"],\r\n}';
const standing = grant();
const sha256 = (content) => createHash("sha256").update(content).digest("hex");
const eventsIn = (home) => withLog(home, (log) => collect(log.replay()));
const addToKeyv = ({ query }, key, value) => query("INSERT INTO keyv VALUES (?, ?)", key, value);

function unpacked(box, archive) {
  const folder = mkdtempSync(join(box.root, "unpacked-"));
  execFileSync("tar", ["xzf", archive, "-C", folder, "--strip-components=1"]);
  return { folder, read: (name) => readFileSync(join(folder, name), "utf8") };
}

async function exported(policy = POLICY) {
  const events = [decision({ steps: [step()] }), telegramCall({ status: 429, retryAfter: 7 })];
  const { box, home, log } = await openLog(events);
  box.configure(policy);
  box.write(home.env, "TELEGRAM_BOT_TOKEN=1:CREDENTIAL");
  await storedGrants(home, undefined, [standing, grant({ session: "s1" })]);
  await addToKeyv(log.database, "tapgate-machines:a", "CREDENTIAL");
  await addToKeyv(log.database, "freed", "CREDENTIAL".repeat(5000));
  await log.database.query("DELETE FROM keyv WHERE key = 'freed'");
  const archive = (await box.cli(["export"])).stdout.trim();
  return { box, home, archive, ...unpacked(box, archive) };
}

/** Changes an unpacked export and packs it again. */
async function altered(change, { signed = false } = {}) {
  const { box, folder, read } = await exported();
  const manifest = JSON.parse(read("manifest.json"));
  const extra = (await change((name) => join(folder, name), manifest)) ?? [];
  for (const file of signed ? manifest.files : []) {
    const content = readFileSync(join(folder, file.path));
    Object.assign(file, { bytes: content.length, sha256: sha256(content) });
  }
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  const file = join(box.root, "altered.tar.gz");
  await createTar({ file, cwd: folder, gzip: true, preservePaths: true }, [".", ...extra]);
  return file;
}

test("an export lists every file with its checksum, and holds no credential even in free pages", async () => {
  const secret = `ghp_${"aB3".repeat(12)}`;
  const { home, archive, folder, read } = await exported(`// ${secret}\n{ "allow": ["login \\"${secret}\\""] }`);
  expect(archive).toMatch(/exports\/tapgate-\d{4}-\d\d-\d\d-\d{6}\.tar\.gz$/);
  expect(statSync(archive).mode & 0o777).toBe(0o600);
  expect(readdirSync(home.exports)).toHaveLength(1);

  const names = readdirSync(folder).filter((name) => name !== "manifest.json");
  const files = names.map((path) => {
    const content = readFileSync(join(folder, path));
    expect(content.includes("CREDENTIAL") || content.includes(secret), path).toBe(false);
    return { path, bytes: content.length, sha256: sha256(content) };
  });
  expect(JSON.parse(read("manifest.json"))).toMatchObject({ files, policyMasked: true });
  expect(read("config.json")).toBe('// [masked]\n{ "allow": ["login \\"[masked]\\""] }');
  expect(JSON.parse(read("decisions.jsonl"))).toMatchObject({ command: "ls", steps: [{ name: "classify" }] });
  expect(JSON.parse(read("rate-limits.jsonl"))).toMatchObject({ status: 429, retryAfter: 7 });
  expect(JSON.parse(read("grants.json"))).toContainEqual(standing);
});

test("an export's files agree with each other while events keep arriving", async () => {
  const { box, home, log } = await openLog(Array.from({ length: 4500 }, () => decision()));
  let exports;
  const running = Promise.all([1, 2].map(() => exportArchive(home, log, []))).then((both) => (exports = both));
  while (!exports) await Promise.race([running, log.append(decision())]);
  expect(exports[0].path).not.toBe(exports[1].path);
  const { folder, read } = unpacked(box, exports[0].path);
  const [{ count }] = await withDatabase(join(folder, "tapgate.db"), ({ query }) =>
    query("SELECT count(*) AS count FROM events"),
  );
  expect(count).toBeGreaterThanOrEqual(4500);
  expect(read("decisions.jsonl").trim().split("\n")).toHaveLength(count);
  expect(read("decisions.csv").trim().split("\n")).toHaveLength(count + 1);
});

test("CSV cells stay text in a spreadsheet", async () => {
  const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"];
  const { home, log } = await openLog([...formulas, 'a;=1,"b"\nc'].map((command) => decision({ command })));
  const csv = readFileSync((await exportCsv(home, log)).path, "utf8");
  for (const formula of formulas) expect(csv).toContain(`,"'${formula}",`);
  expect(csv).toContain(',"a;=1,""b""\nc",');
});

test("a restore brings back the record, and the policy and standing grants only when told to", async () => {
  const { home, archive } = await exported();
  const [plain, full] = [sandbox(), sandbox()];
  expect((await plain.cli(["restore", archive])).stdout).toContain("Restored 2 events, with 1 decision.");
  expect(await eventsIn(plain.home)).toEqual(await eventsIn(home));
  expect([existsSync(plain.home.config), await storedGrants(plain.home)]).toEqual([false, []]);

  await full.cli(["stats"]);
  await full.cli(["restore", archive, "--with-policy"]);
  expect([readFileSync(full.home.config, "utf8"), await storedGrants(full.home)]).toEqual([POLICY, [standing]]);
  expect(JSON.parse((await full.cli(["stats", "--json"])).stdout).counts.total).toBe(1);
});

test.each([
  ["y", true],
  ["\r", false],
])("at a terminal, a restore shows the policy and grants, and takes %j for an answer", async (key, restored) => {
  const { archive } = await exported();
  const box = sandbox();
  const terminal = atTerminal(box, ["restore", archive]);
  await terminal.sees(/make \*.*git push \* in \/srv\/shop.*Bring these back too/s);
  terminal.type(key);
  await terminal.sees(/Restored 2 events/);
  expect([existsSync(box.home.config), await storedGrants(box.home)]).toEqual([restored, restored ? [standing] : []]);
});

test("existing data is replaced only with --force, and is then kept aside", async () => {
  const { archive } = await exported();
  const { box, home, log } = await openLog([decision({ id: "mine" })]);
  const mine = grant({ pattern: "mine *" });
  await storedGrants(home, undefined, [mine]);
  await log.close();
  box.configure({ profile: "readonly" });
  expect(await box.cli(["restore", archive])).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
  expect(await eventsIn(home)).toMatchObject([{ id: "mine" }]);

  const { keptIn } = JSON.parse((await box.cli(["restore", archive, "--force", "--with-policy", "--json"])).stdout);
  expect(await eventsIn(home)).toHaveLength(2);
  expect(await storedGrants(home)).toEqual(expect.arrayContaining([mine, standing]));
  expect(readFileSync(join(keptIn, "config.json"), "utf8")).toContain("readonly");
  expect(await eventsIn({ ...home, database: join(keptIn, "tapgate.db") })).toMatchObject([{ id: "mine" }]);
});

test("a policy or a damaged database counts as existing data", async () => {
  const { archive } = await exported();
  const box = sandbox();
  box.configure({ profile: "readonly" });
  expect((await box.cli(["restore", archive, "--with-policy"])).stderr).toMatch(/config.json already holds data/);
  box.write(box.home.database, "damaged ".repeat(100));
  expect((await box.cli(["restore", archive])).stderr).toMatch(/tapgate.db already holds data/);
  const { keptIn } = JSON.parse((await box.cli(["restore", archive, "--force", "--json"])).stdout);
  expect(readFileSync(join(keptIn, "tapgate.db"), "utf8")).toBe("damaged ".repeat(100));
});

test("a restore is refused while the service holds the home", async () => {
  const { box, home, archive } = await exported();
  onTestFinished(await lockHome(home));
  expect((await box.cli(["restore", archive, "--force"])).stderr).toContain("already running");
});

test("a request or token that was put into an archive's database is not revived", async () => {
  const plant = (path) => withDatabase(path("tapgate.db"), (each) => addToKeyv(each, "tapgate-machines:a", "{}"));
  const box = sandbox();
  expect((await box.cli(["restore", await altered(plant, { signed: true })])).code).toBe(0);
  expect(await withDatabase(box.home.database, ({ query }) => query("SELECT * FROM keyv"))).toEqual([]);
});

test.each([
  ["a changed file", (path) => writeFileSync(path("config.json"), "{}"), /config.json does not match its checksum/],
  ["an unlisted file", (_, manifest) => void manifest.files.pop(), /tapgate.db does not match/],
  ["a missing file", (path) => rmSync(path("decisions.csv")), /decisions.csv is missing/],
  ["a foreign file", (path) => writeFileSync(path("hook.cjs"), ""), /hook.cjs/],
  ["a path that climbs out", () => ["../user/.tapgate/config.json"], /"..\/user/],
  ["a link", (path) => rmSync(path("grants.json")) ?? symlinkSync("config.json", path("grants.json")), /holds.*grants/],
  ["a newer format", (_, manifest) => void manifest.formatVersion++, /newer tapgate/],
  ["a malformed grant", (path) => writeFileSync(path("grants.json"), '[{"id":"a"}]'), /grants.json is not valid/, true],
  ["a broken policy", (path) => writeFileSync(path("config.json"), '{"alow":[]}'), /unknown key "alow"/, true],
])("an archive with %s is refused, and nothing changes", async (_, change, message, signed) => {
  const box = sandbox();
  const archive = await altered(change, { signed: signed === true });
  const { code, stderr } = await box.cli(["restore", archive, "--force", "--with-policy"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(readdirSync(box.home.dir)).toEqual(["service.lock"]);
});

test("a file that is cut short, absent or no archive is refused in a sentence", async () => {
  const { archive, folder } = await exported();
  writeFileSync(archive, readFileSync(archive).subarray(0, 900));
  for (const path of [archive, `${archive}.absent`, join(folder, "decisions.csv"), folder]) {
    expect((await sandbox().cli(["restore", path])).stderr).toMatch(
      /^tapgate: Cannot restore .*Nothing was changed.\n$/,
    );
  }
});
