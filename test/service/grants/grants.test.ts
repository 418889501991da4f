import { expect, onTestFinished, test } from "vitest";
import { openGrantRecords } from "../../../src/service/grants/grant.ts";
import { Grants } from "../../../src/service/grants/grants.ts";
import { openStore } from "../../../src/store/collection.ts";
import { sandbox } from "../../support/fixtures.ts";

const terms = { pattern: "frob", risk: "medium" };
const parts = [{ rule: "unknown-program", risk: "medium", grantable: { words: ["frob"], pattern: "frob" } }];
const place = { machine: "laptop", project: "/shop" };

async function grantsFrom(...stored) {
  const box = sandbox();
  box.configure({});
  const store = openStore(box.home);
  onTestFinished(() => store.close());
  const records = await openGrantRecords(store);
  for (const [at, fields] of stored.entries())
    await records.set(`g${at}`, { ...terms, ...place, id: `g${at}`, by: "Owner", createdAt: at, uses: 1, ...fields });
  return Grants.open(store, () => {});
}

function request(project, ...marks) {
  return {
    ...place,
    project,
    session: "s",
    parts,
    repository: { root: "/shop", checkouts: ["/shop", project], marks },
  };
}

test("answers that race store one grant", async () => {
  const grants = await grantsFrom();
  const drafts = [1, 2, 3].flatMap(() => grants.draft([terms], place, "Owner"));
  await Promise.all(drafts.map((grant) => grants.add(grant)));
  expect(grants.list()).toHaveLength(1);
});

test("stored twins become one, which any of their cards revokes", async () => {
  const grants = await grantsFrom({}, {}, {}, { project: "/other" });
  expect(grants.list().map(({ uses }) => uses)).toEqual([3, 1]);
  await grants.revoke("g2", "Owner");
  expect(await grants.use(request("/shop"))).toBeUndefined();
});

test("a released grant holds in its project, and from then on in that repository alone", async () => {
  const grants = await grantsFrom({ project: "/worktree" }, {});
  expect(await grants.use(request("/worktree", "made 1", "origin a"))).toHaveLength(1);
  expect(grants.list()).toMatchObject([{ project: "/shop" }]);
  expect(await grants.use(request("/shop", "made 2", "origin b"))).toBeUndefined();
  expect(await grants.use(request("/shop"))).toBeUndefined();
  expect(await grants.use(request("/shop", "made 3", "origin a"))).toHaveLength(1);
});
