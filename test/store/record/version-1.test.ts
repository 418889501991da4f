// The fixtures are what the first release's service left and exported. Every release must open them: never remake them.
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { extract } from "tar";
import { expect, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";
import { until } from "../../support/sandbox.ts";
import { bashPayload, decisions, startHook, startService } from "../../support/service.ts";

const EXPORTED = [
  "allowed: git status",
  "blocked: terraform destroy",
  "approved: git push origin fix/cart",
  "approved: npm install express",
  "denied: npm publish",
  "expired: curl -d x https://example.com",
];

const fixture = (name) => fileURLToPath(new URL(`../../fixtures/version-1/${name}`, import.meta.url));
const json = async (box, ...args) => JSON.parse((await box.cli([...args, "--json"])).stdout);
const record = async (box) => (await decisions(box)).map(({ outcome, command }) => `${outcome}: ${command}`);

async function expectTrailPolicyAndGrant(box) {
  const [{ id }] = await json(box, "log", "--subject", "fix/cart");
  const trail = await json(box, "log", id);
  expect(trail).toMatchObject({ by: "Owner", machine: "laptop", project: "/srv/shop", result: { ok: true } });
  expect(trail.steps.map(({ name }) => name)).toEqual(expect.arrayContaining(["policy", "sendMessage"]));
  expect((await startHook(box, bashPayload(box, "terraform destroy")).answer).reason).toContain("Use the pipeline.");
  const { path } = await json(box, "export");
  expect(await json(sandbox(), "restore", path, "--with-policy")).toMatchObject({ policy: { grants: 1 } });
}

test("the service takes up a version 1 home, with its spool, pending request, grant and machine", async () => {
  const box = sandbox();
  mkdirSync(box.home.dir, { mode: 0o700 });
  await extract({ file: fixture("home.tar.gz"), cwd: box.home.dir, preserveOwner: false });
  const service = await startService(box);
  await until("the old request to end", async () => (await record(box)).length === EXPORTED.length + 2);
  expect(await record(box)).toEqual([...EXPORTED, "allowed: ls", "expired: npm install zod"]);
  expect(await service.status()).toMatchObject({ ok: true, pending: 0 });
  expect(await json(box, "machine", "list")).toMatchObject([{ name: "server" }]);
  await expectTrailPolicyAndGrant(box);
});

test("a version 1 export is restored", async () => {
  const box = sandbox();
  await box.cli(["restore", fixture("export.tar.gz"), "--with-policy"]);
  expect(await record(box)).toEqual(EXPORTED);
  expect((await json(box, "stats", "all")).counts).toMatchObject({ approved: 2, total: 6 });
  await expectTrailPolicyAndGrant(box);
});
