import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { atTerminal } from "../support/pty.ts";
import { built, until } from "../support/sandbox.ts";
import { observe } from "./model/project.ts";
import { project } from "./project.ts";

test("tapgate undo shows what it would restore, and asks once", async () => {
  const box = project("echo mine > notes");
  box.call("mv notes moved", { removes: [box.at("notes"), box.at("moved")] });
  box.call("true", { writes: [box.at("moved")] });
  const unasked = await box.cli(["undo"]);
  expect(unasked).toMatchObject({ code: 1, stderr: "tapgate: Nothing was undone. With --yes, it is.\n" });
  expect(unasked.stdout).toMatch(/^The call .* ago: mv notes moved\n\nRestores:\n {2}notes\n\nRemoves:\n {2}moved\n$/);

  const terminal = atTerminal(box, ["undo"]);
  await terminal.sees(/Undo it\?/);
  terminal.type("y");
  await terminal.sees(/Undone\. To take this back: tapgate undo \w+/);
  expect(readdirSync(box.project)).toEqual(["notes"]);
});

test("each undo goes one call further back, and can itself be undone by its id", async () => {
  const box = project("echo 0 > f");
  for (const text of [1, 2]) box.call(`echo ${text} > f`, { writes: [box.at("f")] });
  const run = async (...args) => JSON.parse((await box.cli(["undo", "--json", ...args])).stdout);
  expect(await run()).toMatchObject({ done: false, restores: ["f"] });
  await run("--yes");
  const { undoId } = await run("--yes");
  expect(box.read("f")).toBe("0\n");
  expect((await box.cli(["undo"])).stderr).toContain("is left to undo");
  await run(undoId, "--yes");
  expect(box.read("f")).toBe("1\n");
  const calls = (await run("--list")).filter(({ kind }) => kind === "call");
  expect(calls).toMatchObject([
    { label: "echo 2 > f", undone: true },
    { label: "echo 1 > f", undone: false },
  ]);
  expect((await box.cli(["undo", "../x"])).stderr).toContain("There is no checkpoint ../x.");
});

test("an undo that is killed halfway can be run again", async () => {
  const box = project("mkdir dir; for n in $(seq 1000 1600); do echo $n > dir/$n; done");
  const before = observe(box);
  box.call("rm -r dir; echo x > dir", { removes: [box.at("dir")] });
  const { child, finished } = box.start(process.execPath, [built("cli.js"), "undo", "--yes"]);
  await until("the first file", () => existsSync(box.at("dir/1000")));
  child.kill("SIGKILL");
  await finished;
  await box.cli(["undo", "--yes"]);
  expect(observe(box)).toEqual(before);
});

test("no agent can run it", async () => {
  const { stdout } = await project("true").cli(["check", "--json", "tapgate undo --yes"]);
  expect(JSON.parse(stdout)).toMatchObject({ decision: "deny", rule: "self-protection" });
});
