// The fixtures are what a service left and exported in format 2. Every release must open them: never remake them.
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { extract } from "tar";
import { expect, test } from "vitest";
import { sandbox } from "../../support/fixtures.ts";
import { pretending } from "../../support/pretend.ts";
import { bashPayload, decisions, startHook, startService } from "../../support/service.ts";

const fixture = (name) => fileURLToPath(new URL(`../../fixtures/version-2/${name}`, import.meta.url));
const json = async (box, ...args) => JSON.parse((await box.cli([...args, "--json"])).stdout);

async function expectWholeRecord(box) {
  expect((await decisions(box)).map(({ outcome }) => outcome)).toEqual(["allowed", "blocked", "approved", "denied"]);
  expect(await json(box, "log", "--text", "ADAPTER")).toMatchObject([{ kind: "plan", note: "Tests first" }]);
  expect(await json(box, "stats", "all")).toMatchObject({ askedAbout: { command: 1, plan: 1 } });
}

test("the service takes up a version 2 home, with its grant, under another host name", async () => {
  const box = sandbox();
  mkdirSync(box.home.dir, { mode: 0o700 });
  await extract({ file: fixture("home.tar.gz"), cwd: box.home.dir, preserveOwner: false });
  await startService(box, pretending({ hostname: "at-work" }));
  await expectWholeRecord(box);
  const granted = startHook(box, bashPayload(box, "docker compose up -d", { cwd: "/srv/shop" }));
  expect((await granted.answer).decision).toBe("allow");
});

test("a version 2 export is restored, and its machine's name is not taken over", async () => {
  const box = sandbox();
  const env = pretending({ hostname: "server" });
  const restored = await box.cli(["restore", fixture("export.tar.gz"), "--with-policy", "--json"], { env });
  expect(JSON.parse(restored.stdout)).toMatchObject({ policy: { grants: 1 } });
  await expectWholeRecord(box);
  await (await startService(box, env)).stop();
  expect((await box.cli(["machine", "add", "laptop"], { env })).code).toBe(0);
});
