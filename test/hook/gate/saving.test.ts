// The built hook saves, a real shell changes a throwaway project, and `tapgate undo` takes it back.
import { readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listed } from "../../../src/undo/checkpoints.ts";
import { gate } from "../../support/gate.ts";
import { decisions } from "../../support/service.ts";
import { sh } from "../../undo/model/project.ts";
import { COMMITTED } from "../../undo/project.ts";
import { after, agentIn, before, TOKEN } from "./agent.ts";

async function project(script = "", config = { profile: "relaxed" }) {
  const { box, telegram } = await gate({ config });
  const agent = agentIn(box);
  rmSync(join(box.project, ".git"), { recursive: true });
  sh(box, `${COMMITTED}; echo mine > notes; ${script}`);
  const at = (name) => join(box.project, name);
  return {
    ...{ box, telegram, agent, at },
    read: (name) => readFileSync(at(name), "utf8"),
    undo: async (...args) => (await box.cli(["undo", "--yes", ...args])).stdout,
    /** The card for a call, which is then denied. */
    async cardFor(payload) {
      const answer = agent.send(typeof payload === "string" ? before("Bash", { command: payload }) : payload);
      const card = await telegram.card();
      const { text } = card;
      await telegram.tap(card, "Deny");
      await answer;
      return text;
    },
  };
}

const dialog = (tool_name, tool_input) => ({ hook_event_name: "PermissionRequest", tool_name, tool_input });
const PATCH = "*** Begin Patch\n*** Delete File: notes\n*** End Patch";

test.each([
  ["claude", "Write", { file_path: "notes", content: "x" }],
  ["claude", "NotebookEdit", { notebook_path: "notes", new_source: "x" }],
  ["claude", "Bash", { command: "sed -ni 9p notes" }],
  ["codex", "apply_patch", { command: PATCH }],
  ["droid", "Create", { file_path: "notes", content: "x" }],
])("%s's %s is saved, and runs with no card", async (host, tool, input) => {
  const { box, agent, read, undo } = await project();
  const options = { args: ["--host", host], cwd: box.project };
  expect((await agent.send(before(tool, input), options)).code).toBe(0);
  sh(box, "echo x > notes");
  await agent.send(after(tool, input), options);
  await undo();
  expect(read("notes")).toBe("mine\n");
});

test("reads and checks save nothing", async () => {
  const scripts = JSON.stringify({ scripts: { test: "rm -rf dist && some-runner > test.log" } });
  const { box, agent } = await project(`echo '${scripts}' > package.json; mkdir dist`);
  for (const command of ["cat notes", "npm test", "go test -coverprofile=c.out"])
    expect((await agent.bash(command)).decision).toBe("allow");
  await agent.send(before("Read", { file_path: "notes" }));
  expect(listed(box.home)).toEqual([]);
});

test("a call is saved after the owner's wait, under the id that is on record", async () => {
  const { box, agent, telegram, read, undo } = await project("seq 2 6 > src/a");
  const input = { command: "git checkout -- src" };
  const answer = agent.send(before("Bash", input));
  const card = await telegram.card();
  expect(card.text).toContain("→ Discards your changes in 1 file (+3 −1): src/a\n→ Can be undone\n");
  sh(box, "echo later > src/a");
  await telegram.tap(card, "Approve");
  await answer;
  sh(box, input.command);
  await agent.send(after("Bash", input));
  await undo((await decisions(box))[0].checkpoint);
  expect(read("src/a")).toBe("later\n");
});

test("a call at the agent's own dialog is saved again once the phone approves", async () => {
  const { box, agent, telegram, read, undo } = await project("printf '\\0' > logo");
  const input = { file_path: "logo", content: "x" };
  await agent.send(before("Write", input));
  const answer = agent.send(dialog("Write", input));
  const card = await telegram.card();
  expect(card.text).toContain("→ Replaces logo\n→ Can be undone\n");
  sh(box, "echo later > logo");
  await telegram.tap(card, "Approve");
  await answer;
  sh(box, "echo x > logo");
  await agent.send(after("Write", input));
  await undo();
  expect([read("logo"), listed(box.home).filter(({ kind }) => kind === "call").length]).toEqual(["later\n", 1]);
});

test("a card names what each kind of call would lose", async () => {
  const { cardFor } = await project(`git switch -qc side; git commit -qm 'Side work' --allow-empty; git switch -q main
    git commit -qm two --allow-empty
    echo x > src/a; git stash -qm idea; mkdir -p old/dist; echo x | tee old/draft old/dist/a.js old/dist/app.db`);
  expect(await cardFor("git branch -D side")).toContain("→ Drops 1 commit: Side work\n");
  expect(await cardFor("git commit --amend -m x")).toContain("→ Rewrites 1 commit: two\n");
  expect(await cardFor("git stash drop")).toContain('→ Drops the stashed "On main: idea"\n');
  expect(await cardFor("find . -name 'dra*' -delete")).toContain("in 1 file (+1 −0): old/draft\n");
  expect(await cardFor("rm -r old")).toMatch(
    /2 files .*: old\/dist\/app.db, old\/draft\n→ Build output is not saved: old/,
  );
  expect(await cardFor("rm src/b")).toContain("→ Loses no uncommitted work. Can be undone\n");
  expect(await cardFor('rm "./$NAME"')).toContain("→ May not be undoable");
  expect(await cardFor("rm notes && git gc --prune=now")).toContain("→ May not all be undoable");
});

test("what cannot be saved asks and says so, but not where nothing of it is lost", async () => {
  const { box, agent, at, cardFor } = await project();
  truncateSync(at("notes"), 26 * 1024 * 1024);
  const text = await cardFor(before("Write", { file_path: "notes", content: "x" }));
  expect(text).toMatch(/It cannot be undone. notes is too large to save.\n→ Replaces notes\n/);
  expect(text).not.toContain("grant");
  for (const command of ["echo x >> notes", "mv notes moved", "sed -i s/1/2/ src/a", "git stash"])
    expect((await agent.bash(command)).decision, command).toBe("allow");
  sh(box, "echo broken > .git/index");
  expect(await cardFor("git restore src")).toContain("It cannot be undone. git failed");
});

test("a call that can no longer be saved after the tap asks again", async () => {
  const { agent, at, telegram } = await project();
  const answer = agent.bash("rm notes");
  const first = await telegram.card("Can be undone");
  truncateSync(at("notes"), 26 * 1024 * 1024);
  await telegram.tap(first, "Approve");
  await telegram.tap(await telegram.card("It cannot be undone"), "Approve");
  expect((await answer).decision).toBe("allow");
});

test("an end that is reported late does not take in the next call's work", async () => {
  const { box, agent, read, undo } = await project();
  const edit = { file_path: "notes", old_string: "a", new_string: "b" };
  for (const id of ["one", "two"]) {
    await agent.send(before("Edit", edit, id));
    sh(box, `echo ${id} > notes`);
  }
  for (const id of ["one", "two"]) await agent.send(after("Edit", edit, id));
  await undo();
  expect(read("notes")).toBe("one\n");
  await undo();
  expect(read("notes")).toBe("mine\n");
});

test("a turn is saved whole, and names what it cannot take back, masked", async () => {
  const { box, agent, read, undo } = await project("", { profile: "relaxed", allow: ["npm install *"] } as never);
  await agent.send({ hook_event_name: "UserPromptSubmit", prompt: `Tidy up with ${TOKEN}` });
  await agent.bash(`npm install left-pad --token ${TOKEN}`);
  sh(box, "rm notes");
  await agent.send({ hook_event_name: "Stop" });
  const said = await undo(listed(box.home).find(({ kind }) => kind === "turn").id);
  expect(said).toContain("Cannot be taken back: npm install left-pad");
  expect([read("notes"), said.includes(TOKEN)]).toEqual(["mine\n", false]);
});
