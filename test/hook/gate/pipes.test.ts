import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, relative } from "node:path";
import { expect, test } from "vitest";
import { locateHome } from "../../../src/base/config/home.ts";
import { sandbox } from "../../support/fixtures.ts";
import { agentIn, before } from "./agent.ts";

const { dir, ...places } = locateHome("/home");
const names = [...Object.values(places).map((path) => relative(dir, path)), "spool/events.jsonl", "registered/a.json"];

// A hook that hangs never ends, so the test's own time limit is the check.
test.each(names)("a pipe in place of %s does not hold the hook, or let an ask through", async (name) => {
  const box = sandbox();
  const pipe = `${box.home.dir}/${name}`;
  mkdirSync(dirname(pipe), { recursive: true });
  execFileSync("mkfifo", [pipe]);
  const run = (command: string) => agentIn(box).send(before("Bash", { command }), { args: ["--max-wait", "1"] });

  const [harmless, risky] = await Promise.all([run("ls"), run("git push")]);
  expect([0, 2]).toContain(harmless.code);
  expect(risky.decision === "deny" || risky.code === 2).toBe(true);
});
